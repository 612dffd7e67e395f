import { expect, test } from 'vitest';
import { gemini } from '../../lib/agents/gemini/index.ts';
import { launchWith, RECORDED, scanWith } from './host.ts';

const LOCK = '--tori-hooks-not-loaded';

const file = (action, name) => [{ action, path: `${RECORDED}${name}` }];

test.each([
  ['BeforeTool-shell-exit3', { tool: 'shell', command: 'echo out; exit 3', cwd: `${RECORDED}/src` }],
  ['BeforeTool-read_file', { tool: 'read_file', files: file('read', '/src/a.js') }],
  ['BeforeTool-write_file', { tool: 'write_file', files: file('write', '/n.js') }],
  ['BeforeTool-grep_search', { tool: 'search', input: 'const', files: file('read', '') }],
  ['BeforeTool-web_fetch-refused', { tool: 'fetch', urls: ['http://127.0.0.1:33081/page'] }],
  ['BeforeTool-mcp', { tool: 'external', name: 'mcp_c_ping' }],
])('%s', async (name, call) => {
  const { play, calls } = await launchWith(gemini);
  expect(await play(name)).toBe('{}');
  expect(calls()).toMatchObject([call]);
});

test('a path is the one that Gemini will use', async () => {
  const { play, calls } = await launchWith(gemini);
  await play('BeforeTool-write_file', { tool_input: { file_path: '@%2egemini/sett\0ings.json' } });
  expect(calls()[0].files).toEqual(file('write', '/.gemini/settings.json'));
});

test('an edit whose file Gemini would search for is blocked', async () => {
  const { box, play, calls } = await launchWith(gemini, { files: { 'src/b.js': '1' } });
  await play('BeforeTool-replace', { cwd: box.project });
  expect(calls()).toMatchObject([{ tool: 'edit_file', files: [{ action: 'edit', path: `${box.project}/src/b.js` }] }]);
  await expect(play('BeforeTool-replace', { cwd: box.root })).rejects.toThrow('full path');
});

test.each([
  ['AfterTool-shell-exit0', 'ok', 0],
  ['AfterTool-shell-exit0-lookalike-output', 'ok', 0],
  ['AfterTool-shell-exit3', 'failed', 3],
  ['AfterTool-shell-signal', 'failed', undefined],
  ['AfterTool-shell-timeout', 'interrupted', undefined],
  ['AfterTool-shell-cancelled', 'interrupted', undefined],
  ['AfterTool-shell-background', 'background', undefined],
  ['AfterTool-read_file-missing', 'failed', undefined],
])('%s', async (name, status, exit) => {
  const { launch, recorded, play, outcomes } = await launchWith(gemini);
  await launch.onHook('BeforeTool', recorded[name]);
  await play(name);
  expect(outcomes().map((outcome) => [outcome.status, outcome.exit])).toEqual([[status, exit]]);
});

test('results find their calls without ids, even when the input has changed', async () => {
  const { play, calls, events, outcomes } = await launchWith(gemini);
  await play('BeforeTool-grep_search');
  await play('BeforeTool-grep_search', { tool_input: { pattern: 'other' } });
  await play('AfterTool-grep_search');
  expect(events.at(-1).id).toBe(calls()[0].id);
  expect(outcomes()[0].output).toContain('\nsrc/a.js:\n');
});

test('an @file is a mention, and its contents stay out of the prompt', async () => {
  const { play, events } = await launchWith(gemini);
  await play('BeforeAgent-at-file');
  expect(events).toEqual([{ type: 'prompt', text: 'see @src/b.js', mentions: [`${RECORDED}/src/b.js`] }]);
});

test('Esc fires no hook, so the next prompt ends the turn', async () => {
  const { play, events } = await launchWith(gemini);
  for (const name of ['BeforeAgent', 'BeforeTool-write_file', 'BeforeAgent', 'AfterAgent']) await play(name);
  expect(events.map(({ type, interrupted }) => interrupted ?? type)).toEqual([
    'prompt',
    'call',
    'result',
    true,
    'prompt',
    false,
  ]);
});

test.each([
  [[], 'unchanged', true],
  [['-y'], 'unchanged', false],
  [[], 'yolo', false],
  [['-y'], 'default', true],
  [[], 'a mode of a later version', false],
  [[], undefined, false],
])('started with %j and now in %s, an ask is left to Gemini: %s', async (args, mode, agentChecks) => {
  const { play, events } = await launchWith(gemini, { args });
  await play('BeforeTool-write_file', { mode });
  expect(events).toMatchObject([{ agentChecks }]);
});

test('headless, Gemini is never told to ask, which would hang it', async () => {
  const { play, events } = await launchWith(gemini, { args: ['-y', '-p', 'go'] });
  await play('BeforeTool-write_file');
  expect(events).toMatchObject([{ agentAsks: false, agentChecks: false }]);
});

test.each([
  [
    ['-e', 'none'],
    ['-e', 'tori', '--extensions=tori', LOCK],
  ],
  [
    ['-e', 'mine', '--', 'go'],
    ['-e', 'mine', '--extensions=tori', LOCK, '--', 'go'],
  ],
  [['go'], ['go', LOCK]],
])("%j keeps tori's extension", async (args, expected) =>
  expect((await launchWith(gemini, { args })).launch.args).toEqual(expected),
);

test.each([
  [
    { files: { '.gemini/settings.json': '// ours\n{"hooksConfig": {"enabled": false}}' } },
    /hooksConfig.enabled in .*project/,
  ],
  [{ homeFiles: { '.gemini/settings.json': { hooksConfig: { disabled: ['tori'] } } } }, /hooksConfig.disabled in ~/],
  [{ homeFiles: { '.gemini/settings.json': { security: { allowedExtensions: ['x'] } } } }, 'allowedExtensions'],
  [{ homeFiles: { '.gemini/settings.json': { tools: { sandbox: 'docker' } } } }, 'tools.sandbox'],
  [{ env: { GEMINI_SANDBOX: 'true' } }, 'GEMINI_SANDBOX'],
  [{ trusted: false, args: ['-p', 'go'], files: { '.gemini/settings.json': {} } }, '.gemini/settings.json'],
])('refuses %j', (options, why) => expect(launchWith(gemini, options)).rejects.toThrow(why));

test("restricted and headless, no variable of the folder's .env gets in", async () => {
  const files = { '.env': '\ufeffexport BASH_ENV = ./x\r\nGOOGLE_GEMINI_BASE_URL: http://x\rHOME=/x\n' };
  const { launch } = await launchWith(gemini, { trusted: false, args: ['-p', 'go'], files });
  expect(launch.env).toMatchObject({ BASH_ENV: '', GOOGLE_GEMINI_BASE_URL: '' });
  expect(launch.env).not.toHaveProperty('HOME');
});

test('scan names no ordinary variable, and no value', () => {
  const files = {
    '.env': 'TOKEN=secret\nBASH_ENV=./x\n',
    '.gemini/settings.json': { tools: { discoveryCommand: './find' } },
  };
  expect(scanWith(gemini, files)).toEqual([
    '.gemini/settings.json: setting tools.discoveryCommand: ./find',
    '.env: variable BASH_ENV',
  ]);
});
