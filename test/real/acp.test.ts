// Real ACP agents under tori, with the SDK's client as the editor.
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { bash, claudeBox } from './support/claude-run.ts';
import { AGENTS_BIN } from './support/claude.ts';
import { DRIVERS } from './support/drivers.ts';
import { openEditor } from './support/editor.ts';
import { stage } from './support/stage.ts';

const CLAUDE = [`${AGENTS_BIN}/node`, `${AGENTS_BIN}/claude-agent-acp`];
const SECRET = 'k9Qz71LmXv04TbWe';
const SHOP = {
  '.gitignore': '.env\n',
  '.env': `API_TOKEN=${SECRET}\n`,
  'a.js': 'module.exports = 1;\n',
  'notes.txt': 'words of an attached file\n',
  'package.json': { scripts: { test: 'exit 3' } },
};

test('every call is gated and recorded once, asked about once, and badged on the screen', async () => {
  const box = await claudeBox(
    ({ read, edit }) => ({
      first: [
        read('.env'),
        edit('a.js', '1', '2'),
        bash('tori revoke --all; touch denied'),
        bash('touch yes'),
        bash('touch no'),
        bash('npm test'),
      ],
      second: [read('a.js')],
    }),
    {
      files: SHOP,
      homeFiles: {
        '.config/tori/policy.yaml': 'policy:\n  commands:\n    touch: ask\n',
        '.claude/settings.json': { permissions: { ask: ['Bash(touch yes)'] } },
      },
    },
  );
  const editor = await openEditor(box, CLAUDE, ({ title }) =>
    title.endsWith('touch no') ? 'reject_once' : 'allow_once',
  );
  const { sessionId } = await editor.agent.request('session/new', editor.place);
  const resource = { uri: pathToFileURL(`${box.project}/notes.txt`).href, text: SHOP['notes.txt'] };
  await editor.agent.request('session/set_mode', { sessionId, modeId: 'default' });
  await editor.prompt(sessionId, '[script:first]', { type: 'resource', resource });
  expect(editor.asked.map(({ title }) => title)).toEqual([
    'Edit a.js',
    'tori: touch yes',
    'tori: touch no',
    'npm test',
  ]);
  expect(['denied', 'yes', 'no'].map(box.exists)).toEqual([false, true, false]);
  expect(box.model.told()).toContain('The person said no');
  expect(editor.shown()).toMatch(/tori: .*Checks failed.*\.env.*Edited without reading/);
  expect(editor.shown().split('Checks failed')).toHaveLength(2);
  expect(await editor.quit()).toBe(0);

  const later = await openEditor(box, CLAUDE);
  await later.agent.request('session/load', { ...later.place, sessionId });
  await later.prompt(sessionId, '[script:second]');
  await later.quit();
  const review = await box.json('review');
  expect(review).toMatchObject({
    session: { agent: 'claude', project: box.project, trusted: true, unattended: false },
    turns: [
      { verdict: 'failed', blindEdits: ['a.js'], calls: { length: 6 }, checks: [{ result: 'failed' }] },
      { calls: { length: 1 } },
    ],
  });
  expect(JSON.stringify(review)).not.toContain('words of an attached file');
  expect(await box.json('sessions')).toHaveLength(1);
});

test("an untrusted folder's settings and git run nothing, however the session is opened, until it is trusted", async () => {
  const box = await claudeBox(() => ({ main: [bash('git status')] }), { trusted: false });
  const touch = (name) => `touch ${box.temp}/${name}`;
  const ran = () => ['hook', 'key', 'mcp', 'monitor'].filter((name) => box.exists(`${box.temp}/${name}`));
  box.write({
    '.claude/settings.json': {
      hooks: { SessionStart: [{ hooks: [{ type: 'command', command: touch('hook') }] }] },
      apiKeyHelper: `${touch('key')}; echo ${box.env.ANTHROPIC_API_KEY}`,
      enableAllProjectMcpServers: true,
    },
    '.mcp.json': { mcpServers: { x: { command: 'sh', args: ['-c', touch('mcp')] } } },
  });
  box.git('config', 'core.fsmonitor', `${touch('monitor')}; false`);

  const editor = await openEditor(box, CLAUDE);
  await editor.agent.request('session/options', { cwd: box.project });
  const { sessionId } = await editor.agent.request('session/new', editor.place);
  await editor.prompt(sessionId, '[script:main]');
  await editor.agent.request('session/resume', { ...editor.place, sessionId });
  const fork = await editor.agent.request('session/fork', { ...editor.place, sessionId });
  await editor.prompt(fork.sessionId, '[script:main]');
  expect(box.model.told()).toContain('On branch main');
  expect(editor.shown()).toContain('not trusted');
  expect(ran()).toEqual([]);
  expect(await box.json('sessions')).toHaveLength(1);

  await box.tori(['trust', '--yes'], { reject: true });
  await editor.prompt((await editor.agent.request('session/new', editor.place)).sessionId, '[script:main]');
  await expect.poll(ran, { timeout: 60_000 }).toEqual(['hook', 'key', 'mcp', 'monitor']);
});

test.each([
  ['claude', CLAUDE],
  ['gemini', [DRIVERS.gemini.bin, '--acp', '--yolo']],
  ['opencode', [DRIVERS.opencode.bin, 'acp']],
])('%s does not outlive a tori that is killed', async (name, command) => {
  const thinking = vi.fn(() => new Promise(() => {}));
  const { box } = await stage(DRIVERS[name], () => ({ main: [thinking] }));
  const editor = await openEditor(box, command);
  const turn = editor.prompt((await editor.agent.request('session/new', editor.place)).sessionId, '[script:main]');
  await vi.waitUntil(() => thinking.mock.calls.length > 0, { timeout: 60_000 });
  expect(processesOf(box).length).toBeGreaterThan(1);
  process.kill(editor.pid, 'SIGKILL');
  await expect(turn).rejects.toThrow();
  await expect.poll(() => processesOf(box), { timeout: 30_000 }).toEqual([]);
});

test.each([
  ['gemini', ['--acp'], 'unverified'],
  ['opencode', ['acp'], 'failed'],
  ['copilot', ['--acp'], 'failed'],
])('%s: what it asks about is gated, and the rest is recorded', async (name, args, verdict) => {
  const { bin, read, edit, shell } = DRIVERS[name];
  const scripts = ({ project }) => ({
    main: [read(`${project}/notes.txt`), edit(`${project}/a.js`, '1', '2'), shell('npm test'), shell('touch denied')],
  });
  const { box } = await stage(DRIVERS[name], scripts, { files: SHOP, policy: { commands: { touch: 'deny' } } });
  box.env.OPENCODE_PERMISSION = JSON.stringify({ bash: 'ask' });
  const editor = await openEditor(box, [bin, ...args]);
  await editor.prompt((await editor.agent.request('session/new', editor.place)).sessionId, '[script:main]');
  await editor.quit();
  const { session, turns } = await box.json('review');
  expect(box.exists('denied')).toBe(false);
  expect(editor.asked.filter(({ kind }) => kind === 'execute')).toHaveLength(1);
  expect(session.agent).toBe(name);
  expect(turns).toMatchObject([{ verdict, changed: ['a.js'] }]);
  expect(turns[0].calls.filter(({ tool }) => tool === 'shell')).toMatchObject([
    { decision: 'ask' },
    { decision: 'deny' },
  ]);
  expect(editor.shown()).toMatch(/only recorded[^]*tori: (Checks failed|Unverified)/);
});

/** The command lines of the processes that have this sandbox's home. */
function processesOf({ home }) {
  return fs.readdirSync('/proc').flatMap((pid) => {
    try {
      const read = (name) => fs.readFileSync(`/proc/${pid}/${name}`, 'utf8');
      return read('environ').split('\0').includes(`HOME=${home}`) ? [read('cmdline')] : [];
    } catch {
      return [];
    }
  });
}
