import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { expect, onTestFinished, test, vi } from 'vitest';
import { setAway } from '../../lib/workers/away.ts';
import { PATIENT, project } from '../protocol/support.ts';
import { sandbox, TORI } from '../support/sandbox.ts';

vi.setConfig({ testTimeout: 120_000, hookTimeout: 60_000 });

const WORKERS = ['turn', 'explain', 'snapshot', 'request_approval', 'wait_for_approval', 'spend_approval'];

async function open(transport) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const raw = (name, params) => client.callTool({ name, arguments: params });
  const text = async (name, params) => (await raw(name, params)).content[0].text;
  const tools = async () => (await client.listTools()).tools.map(({ name }) => name);
  return { client, raw, text, tools, json: async (name, params) => JSON.parse(await text(name, params)) };
}

/** Started as an agent that strips variables would. The SDK's stdio framing is the same in both directions. */
async function openIn(session) {
  const stream = await session.start('env', '-u', 'TORI_SESSION', TORI, 'mcp');
  onTestFinished(() => void stream.destroy());
  return open(new StdioServerTransport(stream, stream));
}

test("a worker is told its turn's marks and what the gate would say in this very session", async () => {
  const box = await project({ files: { '.env': 'KEY=1\n' } });
  const worker = await box.worker();
  const mcp = await openIn(worker);
  expect(await mcp.tools()).toEqual(WORKERS);
  await worker.tool('Read', { file_path: `${box.project}/.env` });
  expect(await mcp.json('turn')).toMatchObject({
    turn: 1,
    secrets: [{ path: '.env', claim: 'read' }],
    taintedBy: null,
  });

  expect(await mcp.json('explain', { command: 'touch a' })).toMatchObject({ decision: 'allow', class: 'write' });
  await worker.tool('WebFetch', { url: 'https://example.invalid/' });
  expect(await mcp.json('explain', { command: 'touch a' })).toMatchObject({
    decision: 'deny',
    reason: expect.stringMatching(/tainted/),
  });
  expect((await box.json('review')).turns[0].calls).toHaveLength(2);

  expect(await mcp.raw('explain', {})).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/"command" is missing/) }],
  });
  expect(await mcp.raw('spawn_worker', { prompt: 'Go' })).toMatchObject({ isError: true });
  await expect(mcp.raw('accept_proposal')).rejects.toThrow('There is no tool');
});

test('a draft is asked for, waited for and spent once', async () => {
  const box = await project();
  box.git('init', '-q', '--bare', `${box.root}/remote`);
  box.git('remote', 'add', 'origin', `${box.root}/remote`);
  const mcp = await openIn(await box.worker());
  const { id } = await mcp.json('request_approval', { draft: { kind: 'push', remote: 'origin', refspecs: ['main'] } });
  expect(await mcp.json('wait_for_approval', { id, seconds: 0 })).toMatchObject({ state: 'waiting' });
  expect(await mcp.raw('spend_approval', { id })).toMatchObject({ isError: true });
  expect(box.git('ls-remote', 'origin')).toBe('');

  const answer = mcp.json('wait_for_approval', { id });
  await box.tori(['inbox', 'allow', id], { reject: true });
  expect(await answer).toMatchObject({ state: 'approved' });
  expect(await mcp.raw('spend_approval', { id })).not.toHaveProperty('isError');
  expect(box.git('ls-remote', 'origin')).toContain(box.git('rev-parse', 'HEAD').trim());
  expect(await mcp.raw('spend_approval', { id })).toMatchObject({ isError: true });
});

test("an attended agent's list shrinks when the person leaves, and it is told", async () => {
  const box = await project();
  const mcp = await openIn(await box.attended());
  expect(await mcp.tools()).toEqual([...WORKERS, 'spawn_worker', 'steer_worker', 'stop_worker', 'list_workers']);
  const changed = vi.fn();
  mcp.client.setNotificationHandler('notifications/tools/list_changed', changed);
  setAway(true);
  await vi.waitFor(() => expect(changed).toHaveBeenCalled(), PATIENT);
  expect(await mcp.tools()).toEqual(WORKERS);
});

test('outside a session there is only explain, and a borrowed variable opens no session', async () => {
  const box = await project();
  const start = (env) =>
    open(new StdioClientTransport({ command: TORI, args: ['mcp'], cwd: box.project, env: { ...box.env, ...env } }));
  const mcp = await start({});
  expect(await mcp.tools()).toEqual(['explain']);
  expect(await mcp.json('explain', { command: 'ls' })).toMatchObject({ decision: 'allow' });

  const { run } = await box.worker();
  expect(await (await start({ TORI_SESSION: run.folder.split('/').at(-1) })).text('turn')).toContain('counts only');
});

test('it answers bad lines, and ends with its input', async () => {
  const { stdout, exitCode } = await sandbox().tori(['mcp'], { input: 'oops\n{"id":7}\n' });
  expect([exitCode, ...stdout.split('\n').map(JSON.parse)]).toMatchObject([
    0,
    { id: null, error: { code: -32700 } },
    { id: 7, error: { code: -32600 } },
  ]);
});
