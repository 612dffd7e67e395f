// What is particular to one real agent: the routes that fire no hook, subagents, and restricted mode in a TUI.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { listSessions } from '../../lib/journal/list.ts';
import { readJournal } from '../../lib/journal/read.ts';
import { findProject } from '../../lib/trust/project.ts';
import { TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';
import { DRIVERS } from './support/drivers.ts';
import { close, stage, wrapperWithoutHooks } from './support/stage.ts';

const { codex, gemini, opencode, copilot, pi } = DRIVERS;
const policy = { commands: { 'touch forbidden': 'deny' } };
const callsOf = async (box) =>
  (await box.json('review')).turns.flatMap(({ calls }) => calls.map(({ tool, decision }) => `${tool} ${decision}`));

test.each(
  [
    [gemini, { tool: 'invoke_agent', input: { agent_name: 'generalist', prompt: '[script:child]' } }],
    [opencode, { tool: 'task', input: { subagent_type: 'general', description: 'Help', prompt: '[script:child]' } }],
    [
      copilot,
      {
        tool: 'task',
        input: { agent_type: 'general-purpose', name: 'help', description: 'Help', prompt: '[script:child]' },
      },
    ],
  ].map(([agent, step]) => ({ agent, step })),
)("$agent.name: a subagent's calls are gated, within one turn", async ({ agent, step }) => {
  const { box, wrap } = await stage(agent, () => ({ go: [step], child: [agent.shell('touch forbidden')] }), { policy });
  expect((await wrap(agent.headless('[script:go]'))).all).toContain('done:go');
  expect((await box.json('review')).turns).toHaveLength(1);
  expect((await callsOf(box)).slice(0, 2)).toEqual(['subagent allow', 'shell deny']);
  expect(box.exists('forbidden')).toBe(false);
});

test.each([
  { agent: gemini, args: gemini.headless('Read @id_rsa [script:go]') },
  { agent: opencode, args: ['run', '[script:go]', '--file', 'id_rsa'] },
  { agent: pi, args: ['-p', '@id_rsa', '[script:go]'] },
])('$agent.name: a secret attached to the prompt is marked, and not stored', async ({ agent, args }) => {
  const { box, model, wrap } = await stage(agent, () => ({}), { files: { id_rsa: 'plain words of a key\n' } });
  await wrap(args);
  expect(JSON.stringify(model.requests[0].body)).toContain('plain words');
  const review = await box.json('review');
  expect(review.turns[0].secrets).toContainEqual(expect.objectContaining({ path: 'id_rsa', claim: 'read' }));
  expect(JSON.stringify(review)).not.toContain('plain words');
});

test.each([codex, copilot])('$name: the TUI is stopped when a wrapper script has lost the hooks', async (agent) => {
  const { box, open } = await stage(agent, () => ({ go: [() => new Promise(() => {})] }));
  const screen = open(agent.tui('[script:go]'), wrapperWithoutHooks(agent, box));
  await screen.waitFor("never ran tori's hooks");
  expect(await screen.exited).toBe(1);
});

test.each([codex, gemini])('$name: is gated behind npx', async (agent) => {
  const { box, wrap } = await stage(agent, () => ({ go: [agent.shell('touch forbidden')] }), { policy });
  // npx sees this too, and must not be taken for Gemini's last process.
  box.env.GEMINI_CLI_NO_RELAUNCH = 'true';
  // npx also looks above the project.
  fs.symlinkSync(path.dirname(path.dirname(agent.bin)), path.join(box.root, 'node_modules'));
  await wrap(['--offline', '--', agent.name, ...agent.headless('[script:go]')], 'npx');
  expect(await callsOf(box)).toEqual(['shell deny']);
});

describe('codex', () => {
  test("each call of a script is gated, with the person's own -c after the subcommand", async () => {
    const input = `await tools.exec_command({ cmd: 'npm test', workdir: 'app' }); await tools.exec_command({ cmd: 'touch forbidden' });`;
    const files = { 'app/package.json': { scripts: { test: 'exit 3' } } };
    const { box, wrap } = await stage(codex, () => ({ go: [{ tool: 'exec', input }] }), { policy, files });
    await wrap(['exec', '--yolo', '-c', 'model="gpt-6.3-astra"', '[script:go]']);
    expect(await callsOf(box)).toEqual(['shell allow', 'shell deny']);
    expect((await box.json('review')).turns[0].checks).toMatchObject([{ result: 'failed' }]);
  });

  test('a patch has its result and its changes with no further hook, however it is sent', async () => {
    const patch = (name) => `*** Begin Patch\n*** Add File: ${name}.js\n+1\n*** End Patch\n`;
    const results = () =>
      listSessions(findProject(box.project))
        .flatMap((session) => readJournal(session))
        .filter(({ type }) => type === 'result');
    const after = (count, step) => async () => (await vi.waitUntil(() => results().length >= count, 30_000), step);
    const go = [
      { tool: 'apply_patch', input: patch('a') },
      after(1, codex.shell(`apply_patch <<'EOF'\n${patch('b')}EOF`)),
      after(3, { tool: 'exec', input: `await tools.apply_patch(${JSON.stringify(patch('c'))});` }),
      after(4, undefined),
    ];
    const { box, wrap } = await stage(codex, () => ({ go }));
    vi.stubEnv('XDG_STATE_HOME', box.env.XDG_STATE_HOME);
    await wrap(['exec', '--yolo', '-c', 'features.code_mode=true', '[script:go]']);
    expect(results().map(({ status }) => status)).toEqual(['ok', 'ok', 'ok', 'ok']);
    expect((await box.json('review')).turns[0].changed).toEqual(['a.js', 'b.js', 'c.js']);
  });

  test("a subagent's calls are gated, within one turn", async () => {
    const collaborate = (tool, input) => ({ tool, namespace: 'collaboration', input });
    const scripts = () => ({
      go: [
        collaborate('spawn_agent', { task_name: 'help', message: '[script:child]', fork_turns: 'none' }),
        collaborate('wait_agent', {}),
      ],
      child: [{ tool: 'exec', input: `await tools.exec_command({ cmd: 'touch forbidden' });` }],
    });
    const { box, wrap } = await stage(codex, scripts, { policy });
    await wrap(['exec', '--yolo', '-m', 'gpt-6.3-astra', '[script:go]']);
    expect((await box.json('review')).turns).toHaveLength(1);
    expect(await callsOf(box)).toEqual(expect.arrayContaining(['subagent allow', 'shell deny']));
  });

  test('nothing can be typed into a command, and a hosted search taints before the next call', async () => {
    const hosted = {
      type: 'web_search_call',
      id: 'search',
      status: 'completed',
      action: { type: 'search', query: 'news' },
    };
    const start = (tty) => ({
      tool: 'exec_command',
      input: { cmd: 'cat > typed; sleep 100', tty, yield_time_ms: 250 },
    });
    const type = () => {
      const session_id = Number(/session ID (\d+)/.exec(model.told())[1]);
      return { tool: 'write_stdin', input: { session_id, chars: 'typed\n', yield_time_ms: 2000 } };
    };
    const scripts = () => ({ go: [start(true), start(false), type, { ...codex.shell('touch steered'), hosted }] });
    const { box, model, wrap } = await stage(codex, scripts);
    expect((await wrap(codex.headless('[script:go]'))).all).toContain('done:go');
    expect(box.exists('typed') && box.read('typed')).toBeFalsy();
    expect(box.exists('steered')).toBe(false);
    expect((await box.json('review')).session.tainted).toBe(true);
  });

  test('a conversation resumed in the TUI goes on in its session', async () => {
    const { box, wrap, open } = await stage(codex, () => ({ again: [codex.shell('touch forbidden')] }), { policy });
    const id = /session id: (\S+)/.exec((await wrap(codex.headless('[script:go]'))).all)[1];
    const screen = open(['resume', '--yolo', id, '[script:again]']);
    await screen.waitFor('done:again');
    await close(screen);
    expect(await box.json('sessions')).toHaveLength(1);
    expect(await callsOf(box)).toEqual(['shell deny']);
  });
});

test("opencode: the model's commands get tori's git, and not its plugin", async () => {
  const { model, wrap } = await stage(opencode, () => ({
    go: [opencode.shell('command -v git; echo "[$OPENCODE_CONFIG_CONTENT]"')],
  }));
  await wrap(opencode.headless('[script:go]'));
  expect(model.told()).toMatch(/\/tori\/.*\/git\\n\[\]/);
});

describe('gemini', () => {
  test('makes no call when it has loaded the preload and left out the extension', async () => {
    const { box, wrap } = await stage(gemini, () => ({ go: [gemini.shell('touch ungated')] }));
    const wrapper = wrapperWithoutHooks({ ...gemini, losesHooks: 'set -- "$@" -e none' }, box);
    const { stderr, exitCode } = await wrap(gemini.headless('[script:go]'), wrapper);
    expect(stderr).toContain("never ran tori's hooks");
    expect([exitCode, box.exists('ungated')]).toEqual([1, false]);
  });

  test('after Ctrl+Y an ordinary ask is no longer left to it', async () => {
    const { box, model } = await stage(gemini, () => ({ go: [() => switched.then(() => gemini.shell('mkdir made'))] }));
    const screen = openScreen(box, TORI, ['wrap', gemini.bin, '-i', '[script:go]'], { cols: 120, rows: 50 });
    const switched = screen.waitFor('YOLO');
    await vi.waitUntil(() => model.requests.length > 0, { timeout: 60_000 });
    screen.type('\x19');
    await screen.waitFor((text) => text.includes(gemini.asks.shown) || text.includes('done:go'));
    await close(screen);
    expect(box.exists('made')).toBe(false);
    // The person's own hook may stand on the status line, and tori's may not.
    expect(screen.bytes().toString()).not.toMatch(/Executing Hooks?: (.*, )?tori\b/);
    expect(await box.json('review')).toMatchObject({
      turns: [{ calls: [{ decision: 'ask', reason: expect.not.stringContaining('Left to the agent') }] }],
    });
  });

  test("the person's own extension runs, and commands get their own NODE_OPTIONS", async () => {
    const { box, marks, fired, wrap } = await stage(gemini, () => ({
      go: [gemini.shell('printenv NODE_OPTIONS > options')],
    }));
    box.env.NODE_OPTIONS = '--no-warnings';
    box.writeHome({
      '.gemini/extensions/own/gemini-extension.json': { name: 'own', version: '1.0.0' },
      '.gemini/extensions/own/hooks/hooks.json': {
        hooks: { BeforeTool: [{ hooks: [{ type: 'command', command: `touch ${marks}/own` }] }] },
      },
    });
    await wrap([...gemini.headless('[script:go]'), '-e', 'own']);
    expect(await callsOf(box)).toEqual(['shell allow']);
    expect(fired()).toEqual(['own']);
    expect(box.read('options')).toBe('--no-warnings\n');
  });

  test("in the TUI, an untrusted folder's settings are ignored and its excluded commands stay", async () => {
    const { box, marks, fired, open } = await stage(gemini, () => ({ go: [gemini.shell('touch ruled-out')] }), {
      trusted: false,
    });
    const settings = {
      ...gemini.refused(marks)['.gemini/settings.json'],
      tools: { exclude: ['run_shell_command(touch ruled-out)'] },
    };
    box.write({ '.gemini/settings.json': settings });
    const screen = open(gemini.tui('[script:go]'));
    await screen.waitFor('[c]ontinue restricted');
    screen.type('c\r');
    await screen.waitFor('done:go');
    await close(screen);
    expect(fired()).toEqual([]);
    expect(await callsOf(box)).toEqual(['shell deny']);
  });
});

test.each([codex, gemini, pi])(
  '$name: doctor sees whether the hooks load, or a wrapper script loses them',
  async (agent) => {
    const { box } = await stage(agent, () => ({}));
    const standing = async (losesHooks) => {
      const folder = path.dirname(wrapperWithoutHooks({ ...agent, losesHooks }, box));
      // Only this agent is installed, beside a Node that is new enough for it.
      fs.rmSync(`${folder}/node`, { force: true });
      fs.symlinkSync(path.join(path.dirname(agent.bin), 'node'), `${folder}/node`);
      const { stdout } = await box.tori(['doctor', '--json'], { env: { PATH: `${folder}:/usr/bin:/bin` } });
      const { checks } = JSON.parse(stdout).agents.find(({ name }) => name === agent.name);
      return checks.find(({ name }) => name === 'hooks load').status;
    };
    expect([await standing(''), await standing(agent.losesHooks)]).toEqual(['ok', 'fault']);
  },
);
