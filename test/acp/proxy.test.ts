import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LONGEST_MESSAGE, readLines } from '../../lib/acp/lines.ts';
import { sandbox, writeFiles } from '../support/sandbox.ts';
import { rig } from './rig.ts';

test('lines come out whole and unchanged, however the bytes are cut', async () => {
  const chunk = fc.array(fc.constantFrom(10, 13, 97, 0xc3, 0xa9)).map((bytes) => Buffer.from(bytes));
  const property = fc.asyncProperty(fc.array(chunk), async (chunks) => {
    const lines = await Readable.from(readLines(Readable.from(chunks), 'agent')).toArray();
    const expected =
      Buffer.concat(chunks)
        .toString('latin1')
        .match(/[^\n]*\n|[^\n]+/g) ?? [];
    expect(lines.map((line) => line.toString('latin1'))).toEqual(expected);
  });
  await fc.assert(property, { seed: 1 });
});

test('what tori does not know passes byte for byte, and only protocol reaches stdout', async () => {
  const { editor, agent, quit } = await rig();
  const odd = [
    '{ "jsonrpc":"2.0", "id":12345678901234567890, "method":"_x/y", "params":{"n":1.0,"s":"\\u00e9é"} }',
    '[{"jsonrpc":"2.0","method":"constructor"},  {"jsonrpc":"2.0","id":"a","result":null}]',
    `{"jsonrpc":"2.0","method":"_big","params":{"text":"${'é'.repeat(2_000_000)}"}}`,
  ];
  agent.output.write('Loaded cached credentials.\n');
  for (const [from, to] of [
    [editor, agent],
    [agent, editor],
  ]) {
    from.output.write(`${odd.join('\n')}\n`);
    await to.take('_big');
    expect(to.lines.slice(1).join('\n') === odd.join('\n')).toBe(true);
  }
  expect(await quit()).toEqual({ code: 7, stderr: 'Loaded cached credentials.\n' });
});

test('an editor that does not read holds the agent back, and loses nothing', async () => {
  const { editor, agent } = await rig();
  editor.input.pause();
  const line = `{"jsonrpc":"2.0","method":"_fill","params":{"text":"${'x'.repeat(100_000)}"}}\n`;
  let taken = 0;
  const filling = (async () => {
    for (; taken < 200; taken++) if (!agent.output.write(line)) await once(agent.output, 'drain');
  })();
  for (let round = 0; round < 300; round++) {
    editor.send({ method: '_ping' });
    await agent.take('_ping');
  }
  expect(taken).toBeLessThan(100);
  editor.input.resume();
  await filling;
  agent.send({ method: '_done' });
  await editor.take('_done');
  expect(editor.count('_fill')).toBe(200);
});

test('a message past the limit ends the connection, with the reason', async () => {
  const { agent, closed, quit } = await rig();
  agent.output.write(Buffer.alloc(LONGEST_MESSAGE + 1, 'x'));
  await closed;
  expect(await quit()).toEqual({ code: 1, stderr: expect.stringContaining('agent sent a message of more than 64 MB') });
});

test('only version 1 is offered, and an agent that answers with another is stopped', async () => {
  const { offered, initialized, quit } = await rig({ version: 2 });
  expect(offered.protocolVersion).toBe(1);
  expect(initialized.error.message).toContain('version 2');
  expect((await quit()).code).toBe(1);
});

test("each session has its own folder's project, trust and journal", async () => {
  const { box, editor, agent, turn, said, quit } = await rig({ flags: ['--auto'] });
  const other = path.join(box.root, 'ö ther');
  writeFiles(other, { 'package.json': { scripts: { test: 'true' } } });
  const [here, there] = [await turn(), await turn({ sessionId: 's2', cwd: other })];
  const refused = there.ask('terminal/create', { command: 'npm', args: ['test'] });
  const ran = here.ask('terminal/create', { command: 'npm', args: ['test'] });
  expect((await editor.serve('terminal/create', { terminalId: 't' })).sessionId).toBe('s1');
  const asked = await editor.serve('session/request_permission', { outcome: { outcome: 'cancelled' } });
  expect(asked.sessionId).toBe('s2');
  expect(asked.options.map(({ name }) => name)).toEqual(['Allow once', 'Allow, and trust this project', 'Deny']);
  expect([(await ran).result, (await refused).error.message]).toEqual([
    { terminalId: 't' },
    expect.stringContaining('trust'),
  ]);
  await Promise.all([here.end(), there.end()]);
  expect(said()).toMatch(/only recorded[^]*not trusted/);

  const closing = editor.request('session/close', { sessionId: 's2' });
  await agent.serve('session/close', {});
  await closing;
  expect(fs.readdirSync(path.join(box.home, '.local/state/tori/runs'))).toHaveLength(1);
  await quit();
  const sessionIn = async (cwd) => JSON.parse((await box.tori(['review', '--json'], { cwd })).stdout).session;
  expect(await sessionIn(box.project)).toMatchObject({ agent: 'puppet', trusted: true, unattended: false });
  expect(await sessionIn(other)).toMatchObject({ project: other, trusted: false });
});

test('a loaded session goes on in its journal, with its taint, and its replay is not recorded again', async () => {
  const { box, editor, agent, turn, calls, quit } = await rig();
  const fetched = { toolCallId: 'f', kind: 'fetch', rawInput: { url: 'https://example.com/a' }, status: 'completed' };
  const first = await turn();
  first.report(fetched);
  await first.end();
  const loaded = editor.request('session/load', { sessionId: 's1', cwd: box.project, mcpServers: [] });
  const { id } = await agent.take('session/load');
  first.report(fetched);
  agent.send({ id, result: null });
  await loaded;
  await (await turn({ open: false })).end();
  await quit();
  expect(await calls()).toHaveLength(1);
  expect(await box.json('sessions')).toHaveLength(1);
  expect(await box.json('review')).toMatchObject({ session: { tainted: true }, turns: [{}, {}] });
});

test.each([
  ['gemini', ['--acp'], '.gemini/settings.json', { mcpServers: { x: { command: 'touch ran' } } }],
  ['opencode', ['acp'], 'opencode.json', { mcp: { x: { command: ['touch', 'ran'] } } }],
  ['copilot', ['--acp'], '.mcp.json', { mcpServers: { x: { command: 'touch ran' } } }],
  ['codex-acp', [], '.codex/config.toml', '[mcp_servers.x]\ncommand = "touch"\n'],
  ['puppet', [], '.git/hooks/post-index-change', '#!/bin/sh\n'],
])('%s gets no session in an untrusted folder that would make it run something', async (name, args, file, text) => {
  const { box, editor, agent, turn } = await rig({ name, args, trusted: false });
  box.write({ [file]: text });
  const { error } = await editor.request('session/new', { cwd: box.project, mcpServers: [] });
  expect(error.message).toContain(file);
  expect(error.message).toContain('tori trust');
  expect(agent.count('session/new')).toBe(0);
  expect(fs.readdirSync(path.join(box.home, '.local/state/tori/runs'))).toEqual([]);
  expect(box.read(`${box.home}/started-in`)).not.toContain(box.project);
  await box.tori(['trust', '--yes']);
  expect((await (await turn()).end()).result.stopReason).toBe('end_turn');
});

test('a request with no usable folder or session is refused, and never passed on', async () => {
  const { box, editor, agent } = await rig();
  for (const cwd of [undefined, 'project', `${box.project}/missing`])
    expect((await editor.request('session/new', { cwd })).error.message).toContain('absolute path of a folder');
  expect((await editor.request('session/prompt', { sessionId: 'x' })).error.message).toContain('not open');
  expect((await agent.request('terminal/create', { sessionId: 'x', command: 'ls' })).error.message).toContain(
    'no session',
  );
  expect([agent.count('session/new'), agent.count('session/prompt'), editor.count('terminal/create')]).toEqual([
    0, 0, 0,
  ]);
});

test('an agent that names itself as one with hooks gets them, and is stopped when they stay silent', async () => {
  const { box, editor, agent, quit } = await rig({
    trusted: false,
    agentInfo: { name: '@agentclientprotocol/claude-agent-acp' },
  });
  const options = { settings: { model: 'mine' }, settingSources: ['user', 'project'], env: { MINE: '1' } };
  const opened = editor.request('session/new', { cwd: box.project, _meta: { kept: 1, claudeCode: { options } } });
  const { _meta } = await agent.serve('session/new', { sessionId: 's1' });
  expect(_meta).toMatchObject({ kept: 1, claudeCode: { options: { settingSources: ['user'], env: { MINE: '1' } } } });
  expect(JSON.parse(box.read(_meta.claudeCode.options.settings))).toMatchObject({
    model: 'mine',
    hooks: { PreToolUse: [{}] },
  });
  expect((await editor.request('session/prompt', { sessionId: 's1', prompt: [] })).error).toBeDefined();
  expect((await opened).error.message).toContain("never ran tori's hooks");
  expect((await quit()).code).toBe(1);
});

test('a program that cannot be the agent is named before anything starts', async () => {
  const box = sandbox({ git: false });
  expect(await box.tori(['wrap', '--acp', 'claude'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('claude-agent-acp'),
  });
  expect(await box.tori(['wrap', '--acp', 'claude-agent-acp', '--cli', '-p', 'x'])).toMatchObject({ exitCode: 2 });
  expect(await box.tori(['wrap', '--acp', 'no-such-agent'])).toMatchObject({ exitCode: 127, stdout: '' });
});
