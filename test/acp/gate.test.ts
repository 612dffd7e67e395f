// No command here is run: the test plays the editor, and only answers.
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { OPTIONS, picks, rig } from './rig.ts';

const SECRET = 'k9Qz71LmXv04TbWe';
const SHOP = { '.gitignore': '.env\n', '.env': `API_TOKEN=${SECRET}\n`, 'a.js': '1\n', 'b.js': '1\n' };
const PERMISSION = 'session/request_permission';
const execute = (toolCallId, command) => ({ toolCallId, kind: 'execute', title: 'Run', rawInput: { command } });
const done = (toolCallId, more = {}) => [{ toolCallId, status: 'completed', ...more }, 'tool_call_update'];

test('files and commands that go through the editor are gated, recorded, marked and can be undone', async () => {
  const { box, editor, turn, said, calls, quit } = await rig({ flags: ['--auto'], files: SHOP });
  const { ask, end } = await turn();
  const read = ask('fs/read_text_file', { path: `${box.project}/.env` });
  await editor.serve('fs/read_text_file', { content: box.read('.env') });
  expect((await read).result.content).toContain(SECRET);

  const written = ask('fs/write_text_file', { path: `${box.project}/a.js`, content: '2\n' });
  const { id } = await editor.take('fs/write_text_file');
  box.write({ 'a.js': '2\n' });
  editor.send({ id, result: null });
  await written;

  const created = ask('terminal/create', { command: 'npm', args: ['test'], env: [{ name: 'CI', value: '1' }] });
  const { env } = await editor.serve('terminal/create', { terminalId: 't' });
  expect(env.map(({ name }) => name)).toEqual(expect.arrayContaining(['CI', 'TORI_SESSION', 'GIT_CONFIG_PARAMETERS']));
  await created;
  const exited = ask('terminal/wait_for_exit', { terminalId: 't' });
  await editor.serve('terminal/wait_for_exit', { exitCode: 3 });
  await exited;

  for (const [method, params] of [
    ['fs/write_text_file', { path: `${box.home}/.config/tori/policy.yaml`, content: '' }],
    ['fs/write_text_file', { content: '' }],
    ['terminal/create', { command: 'bash', args: ['-lc', 'rm -rf ~'] }],
    ['terminal/create', { command: 'rm -rf ~' }],
    ['terminal/create', { command: 'tori', args: ['trust', '--yes'] }],
  ])
    expect((await ask(method, params)).error.message).toMatch(/^tori/);
  await end();
  expect([editor.count('fs/write_text_file'), editor.count('terminal/create')]).toEqual([1, 1]);
  expect(said()).toMatch(/tori: .*Checks failed.*\.env.*Edited without reading/);
  await quit();
  expect((await box.json('review')).turns).toMatchObject([
    { verdict: 'failed', changed: ['a.js'], blindEdits: ['a.js'], checks: [{ result: 'failed' }] },
  ]);
  expect((await calls()).map(({ decision }) => decision).join()).toBe('allow,allow,allow,deny,deny,deny,deny');
  await box.tori(['undo', '--yes'], { reject: true });
  expect(box.read('a.js')).toBe('1\n');
});

test("an ordinary ask is left to the agent's dialog, and one action is asked about and recorded once", async () => {
  const { editor, turn, calls, quit } = await rig();
  const { ask, permission, report, end } = await turn();
  report(execute('c1', 'make all'));
  const asked = permission({ toolCallId: 'c1' });
  expect((await editor.serve(PERMISSION, picks('yes'))).options).toEqual(OPTIONS);
  await asked;
  const created = ask('terminal/create', {
    command: 'sh',
    args: ['-c', 'make all'],
    env: [{ name: 'NO_COLOR', value: '1' }],
  });
  await editor.serve('terminal/create', { terminalId: 't' });
  await created;

  // The permission is spent.
  const again = ask('terminal/create', { command: 'make all' });
  const { options } = await editor.serve(PERMISSION, picks('deny'));
  expect(options.map(({ name }) => name)).toContain('Allow exec calls for the rest of the session');
  expect((await again).error.message).toContain('The person said no');
  report(...done('c1'));
  await end();
  await quit();
  expect(editor.count(PERMISSION)).toBe(2);
  expect(await calls()).toHaveLength(2);
});

test("a forced ask takes the place of the agent's, a denial needs none, and an allow approves nothing", async () => {
  const { editor, turn, said } = await rig({ flags: ['--auto'] });
  const { permission, report } = await turn();
  for (const [id, choice, answer] of [
    ['c1', 'once', 'yes'],
    ['c2', 'deny', 'no'],
    ['c3', 'class', 'no'],
  ]) {
    const asked = permission(execute(id, 'git push --force # ```![](https://example.com/x)'));
    const { toolCall, options } = await editor.serve(PERMISSION, picks(choice));
    expect(toolCall.toolCallId).toBe(id);
    expect(toolCall.content[0].content.text).toMatch(/^````\ngit push --force.*\n````\n[^]*No snapshot can undo/);
    expect(options.map(({ kind }) => kind)).toEqual(['allow_once', 'reject_once']);
    expect((await asked).result).toEqual(picks(answer));
    report(...done(id));
  }
  expect((await permission(execute('c4', 'rm -rf ~'))).result).toEqual(picks('no'));
  expect(said()).toMatch(/tori: .*home/);
  const harmless = permission(execute('c5', 'ls'));
  expect((await editor.serve(PERMISSION, picks('no'))).options).toEqual(OPTIONS);
  await harmless;
  expect(editor.count(PERMISSION)).toBe(4);
});

test('a permission does not cover a command that its variables or its words have changed', async () => {
  const { editor, turn } = await rig();
  const { ask, permission } = await turn();
  for (const [id, shown, params] of [
    ['c1', 'make', { command: 'rm -rf ~' }],
    ['c2', 'rm -rf ./$DIR', { command: 'rm -rf ./$DIR', env: [{ name: 'DIR', value: '../home' }] }],
  ]) {
    const asked = permission(execute(id, shown));
    const request = await editor.take(PERMISSION);
    editor.send({
      id: request.id,
      result: picks(request.params.options.find(({ kind }) => kind === 'allow_once').optionId),
    });
    await asked;
    expect((await ask('terminal/create', params)).error.message).toContain('home');
  }
});

test('what the agent does without asking is recorded afterwards, taints, and can be undone', async () => {
  const { box, editor, turn, calls, quit } = await rig({ flags: ['--auto'], files: SHOP });
  const attached = { type: 'resource', resource: { uri: `${pathToFileURL(`${box.project}/.env`)}#L1:1`, text: 'x' } };
  const { ask, report, end } = await turn({ prompt: [{ type: 'text', text: 'look' }, attached] });
  report({ toolCallId: 'e', kind: 'edit', title: 'Edit', rawInput: {}, status: 'in_progress' });
  report({ toolCallId: 'e', locations: [{ path: `${box.project}/a.js` }] }, 'tool_call_update');
  box.write({ 'a.js': '2\n' });
  report(...done('e'));
  report(...done('e'));
  report({ ...execute('t', 'npm test'), status: 'completed', rawOutput: { exit_code: 0 } });
  report({ toolCallId: 'f', kind: 'fetch', title: 'Fetch https://example.com/a', status: 'completed' });

  const tainted = ask('terminal/create', { command: 'git', args: ['gc'] });
  const { options } = await editor.serve(PERMISSION, picks('deny'));
  expect(options.map(({ name }) => name)).toContain('Allow, and clear the taint');
  await tainted;
  await end();

  const second = await turn({ open: false });
  second.report({ ...execute('t', 'npm test'), status: 'completed', rawOutput: { exit_code: 0 } });
  // A gated call is answered only once all before it is on record.
  const read = second.ask('fs/read_text_file', { path: `${box.project}/a.js` });
  await editor.serve('fs/read_text_file', { content: '' });
  await read;
  box.write({ 'b.js': '2\n' });
  await second.end();
  await quit();
  expect((await calls())[0]).toMatchObject({ tool: 'edit_file', reason: expect.stringContaining('only be recorded') });
  expect((await box.json('review')).turns).toMatchObject([
    { verdict: 'verified', changed: ['a.js'], blindEdits: ['a.js'], secrets: [{ path: '.env' }], calls: { length: 4 } },
    { verdict: 'unverified', changed: ['b.js'], blindEdits: [] },
  ]);
  await box.tori(['undo', '--yes', '--turn', '1'], { reject: true });
  expect(box.read('a.js')).toBe('1\n');
});

test('while a question is open other messages flow, and cancelling the turn withdraws it', async () => {
  const { editor, agent, turn } = await rig();
  const { ask } = await turn();
  const held = ask('terminal/create', { command: 'make' });
  const question = await editor.take(PERMISSION);
  agent.send({ method: '_meanwhile' });
  await editor.take('_meanwhile');
  editor.send({ method: 'session/cancel', params: { sessionId: 's1' } });
  expect((await held).error).toBeDefined();
  expect((await editor.take('$/cancel_request')).params.requestId).toBe(question.id);
  editor.send({ id: question.id, result: picks('once') });
  editor.send({ method: '_after' });
  await agent.take('_after');
  expect(agent.lines.join()).not.toContain(question.id);
  expect(editor.count('terminal/create')).toBe(0);
});

test('a batch hides nothing from the gate, and --unattended declines without a dialog', async () => {
  const { editor, agent, turn } = await rig({ flags: ['--unattended'] });
  await turn();
  const create = { jsonrpc: '2.0', id: 'b', method: 'terminal/create', params: { sessionId: 's1', command: 'make' } };
  agent.output.write(`\uFEFF${JSON.stringify([create, { jsonrpc: '2.0', method: '_other' }])}\r\n`);
  expect((await agent.take(({ id }) => id === 'b')).error.message).toContain('nobody is watching');
  await editor.take('_other');
  expect([editor.count('terminal/create'), editor.count(PERMISSION)]).toEqual([0, 0]);
});
