// What each subcommand's examples need around them. A scene sets the sandbox up, and may return `id`,
// which gives the real id that stands for the manual's made-up one.
import { server } from '../remote/support.ts';
import { TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';
import { eventually, itemsOf } from '../workers/support.ts';
import { workInShop } from './shop.ts';

async function session(box) {
  await workInShop(box, { mended: true });
  const [{ id }] = await box.json('sessions');
  return { id: () => id };
}

async function undo(box) {
  box.write({ 'a.ts': '', 'src/app.ts': '' });
  await workInShop(box);
  const { id } = (await box.json('snapshots')).at(-1);
  return { id: () => id };
}

function folders(box) {
  box.writeHome({ 'src/app/README': '', 'Downloads/project/README': '' });
}

function commands(box) {
  const own = { setup: 'true', run: 'echo', teardown: 'true' };
  box.writeHome({ '.config/tori/settings.json': { projects: { [box.project]: own } } });
  box.write({ '.tori/project.json': own });
}

export const SCENES = {
  review: session,
  sessions: session,
  snapshots: session,
  audit: session,
  untaint: session,
  undo,
  trust: folders,
  revoke: folders,
  scan: folders,
  setup: commands,
  run: commands,
  teardown: commands,
  proposals: commands,
  wrap: (box) => box.write({ 'agent.py': '', agent: '#!/bin/sh\n' }),
  explain: (box) => box.write({ 'commands.jsonl': '{"command": "ls"}\n' }),
  completion: (box) => box.writeHome({ '.config/fish/completions/other.fish': '' }),

  import(box) {
    const row = { type: 'user', sessionId: 's', uuid: 'u', cwd: box.project, timestamp: '2027-01-02T12:00:00Z' };
    const text = `${JSON.stringify({ ...row, message: { role: 'user', content: 'Hello' } })}\n`;
    const names = ['conversation.jsonl', 'rollout.jsonl', 'logs/s.jsonl', 'transcripts/s.jsonl'];
    box.write(Object.fromEntries(names.map((name) => [name, text])));
    box.writeHome({ [`.claude/projects/${box.project.replace(/[^a-z\d]/gi, '-')}/s.jsonl`]: text });
  },

  async insert(box) {
    box.write({ 'src/cart.js': 'two\n' });
    await openScreen(box, TORI, ['wrap', 'sh', '-c', 'echo ready; exec cat']).waitFor('ready');
  },

  workers: (box) => ({
    id: (line) => (/ (follow|log) /.test(line) ? box.spawn([]) : box.spawn([], { until: 'never' })),
  }),

  // Each example gets a tainted worker of its own, since an ask that was answered may be withdrawn a moment later.
  inbox(box) {
    let asks = 0;
    return {
      async id() {
        const command = `mkdir ${asks++}`;
        const ask = () => itemsOf('ask').find(({ what }) => what === command);
        await box.spawn(['--wait'], { fetch: 'https://docs.example.invalid' }, command);
        await eventually(ask).toBeDefined();
        return ask().id;
      },
    };
  },

  // The examples then use the free port that was saved here.
  async remote(box) {
    await (await server(box)).pair('iPhone');
  },
};
