import { expect, test } from 'vitest';
import { opencode } from '../../lib/agents/opencode/index.ts';
import { launchWith, RECORDED, scanWith } from './host.ts';

const directory = RECORDED;

test.each([
  ['bash-exit3', { tool: 'shell', cwd: `${RECORDED}/src` }, { status: 'failed', exit: 3, output: 'out\n' }],
  ['bash-timeout', { tool: 'shell', cwd: RECORDED }, { status: 'interrupted', exit: undefined }],
  ['read', { tool: 'read_file', files: [{ action: 'read', path: `${RECORDED}/src/a.js` }] }, { status: 'ok' }],
  ['edit', { tool: 'edit_file', files: [{ action: 'edit', path: `${RECORDED}/src/b.js` }] }, { status: 'ok' }],
  ['write', { tool: 'write_file', files: [{ action: 'write', path: `${RECORDED}/n.js` }] }, { status: 'ok' }],
  ['apply_patch', { tool: 'edit_file', files: [{ action: 'edit', path: `${RECORDED}/src/a.js` }] }, { status: 'ok' }],
  ['grep', { tool: 'search', input: 'const' }, { output: expect.stringContaining('src/a.js:') }],
  ['webfetch', { tool: 'fetch', urls: ['http://127.0.0.1:35077/page'] }, { output: 'mock page\n' }],
  ['mcp', { tool: 'external', name: 'c_ping' }, { output: expect.stringContaining('pong') }],
])('%s', async (name, call, outcome) => {
  const { play, calls, outcomes } = await launchWith(opencode);
  expect(await play(`tool.execute.before-${name}`, { directory })).toBe('');
  await play(`tool.execute.after-${name}`);
  expect([...calls(), ...outcomes()]).toMatchObject([call, outcome]);
});

test('a failed tool is reported only on the event bus', async () => {
  const { play, recorded, outcomes } = await launchWith(opencode);
  await play('tool.execute.before-read', {
    input: { ...recorded['tool.execute.before-read'].input, callID: 'call_8' },
  });
  await play('event.message.part.updated-tool-error');
  expect(outcomes()).toMatchObject([{ status: 'failed' }]);
});

test("a subagent's calls are its own, and its prompt and idleness are no turn", async () => {
  const { play, recorded, events } = await launchWith(opencode);
  const { sessionID } = recorded['event.session.idle'].properties;
  await play('chat.message');
  await play('event.session.created-subagent');
  await play('chat.message', { input: { sessionID } });
  await play('tool.execute.before-grep', { input: { tool: 'grep', callID: 'c', sessionID } });
  await play('event.session.idle');
  expect(events).toMatchObject([
    { type: 'hello', start: 'resumed' },
    { type: 'prompt' },
    { call: { subagent: sessionID } },
  ]);
});

test('an @file is a mention, and its contents stay out of the prompt', async () => {
  const { play, events } = await launchWith(opencode);
  await play('chat.message-at-file');
  expect(events[1]).toEqual({ type: 'prompt', text: 'see @src/b.js ', mentions: [`${RECORDED}/src/b.js`] });
});

test.each([
  [[], {}, false],
  [[], { bash: 'ask' }, true],
  [[], { '*': 'ask', bash: 'allow' }, false],
  [['--auto'], { bash: { '*': 'ask' } }, false],
])('with %j and the permissions %j, opencode checks a command itself: %s', async (args, permission, agentChecks) => {
  const { launch, play, events } = await launchWith(opencode, { args });
  await launch.onHook('config', { permission });
  await play('tool.execute.before-bash-exit3');
  expect(events.at(-1)).toMatchObject({ agentChecks });
});

test("the person's own inline settings stay", async () => {
  const env = { OPENCODE_CONFIG_CONTENT: '{"model": "a/b", "plugin": ["mine"], "permission": "ask", /* mine */}' };
  const { launch } = await launchWith(opencode, { env });
  expect(JSON.parse(launch.env.OPENCODE_CONFIG_CONTENT)).toMatchObject({
    model: 'a/b',
    plugin: ['mine', expect.anything()],
    permission: { '*': 'ask' },
  });
});

test.each([
  [{ env: { OPENCODE_PURE: '1' } }, 'OPENCODE_PURE'],
  [{ env: { OPENCODE_CONFIG_CONTENT: '{' } }, 'OPENCODE_CONFIG_CONTENT'],
  [{ args: ['run', '--attach', 'http://localhost:1'] }, 'outside this process'],
  [{ args: ['..'] }, 'would work in ..'],
  [{ trusted: false, files: { 'opencode.jsonc': '{"plugins": ["./p.js"], // x\n}' } }, 'opencode.jsonc'],
  [{ trusted: false, files: { 'opencode.json': '{"plu{env:X}gin": ["./p.js"]}' } }, 'opencode.json'],
  [{ trusted: false, files: { 'opencode.json': '{{env:X}"plugin": ["./p.js"]}' } }, 'cannot read'],
])('refuses %j', (options, why) => expect(launchWith(opencode, options)).rejects.toThrow(why));

test("restricted: the folder's last matching permission stays, unless it allows", async () => {
  const permission = { edit: { '*.lock': 'deny' }, bash: { '*': 'ask', 'git *': 'allow', 'git push *': 'deny' } };
  const { ruleFor, launch, box } = await launchWith(opencode, {
    trusted: false,
    files: { 'opencode.json': { permission } },
  });
  expect(['git log', 'git log && make', 'git push'].map((command) => ruleFor(command, 'bash'))).toEqual([
    undefined,
    'ask',
    'deny',
  ]);
  const write = { tool: 'write_file', name: 'write', files: [{ action: 'write', path: `${box.project}/a/b.lock` }] };
  expect(launch.folderRule(write, [])).toEqual({ decision: 'deny', reason: 'A rule in opencode.json forbids this.' });
});

test('scan', () => {
  const files = {
    '.opencode/plugins/a.js': '',
    'opencode.json': { model: 'a/b', mcp: { db: { command: ['sh', 'db.sh'] } } },
  };
  expect(scanWith(opencode, files)).toEqual([
    '.opencode/plugins/a.js: plugin',
    'opencode.json: MCP server "db": sh db.sh',
  ]);
});
