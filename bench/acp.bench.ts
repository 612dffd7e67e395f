// What `tori wrap --acp` adds to a call and to streamed text: `npx tsx bench/acp.bench.ts`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import readline from 'node:readline';
import { createSandbox, TORI } from '../test/support/sandbox.ts';
import { race, report } from './measure.ts';

const [CALLS, CHUNKS, ROUNDS] = [200, 5000, 7];

/** Each prompt says how many requests to make of the editor, one after another, and how many chunks to stream. */
const AGENT = `
const send = (message) => process.stdout.write(JSON.stringify({ jsonrpc: '2.0', ...message }) + '\\n');
let next;
require('node:readline').createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (!method) return next();
  const { request, calls = 0, chunks = 0 } = params._meta ?? {};
  for (let call = 0; call < calls; call++) await new Promise((resolve) => ((next = resolve), send({ id: call, ...request })));
  const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'word ' } };
  for (let chunk = 0; chunk < chunks; chunk++) send({ method: 'session/update', params: { sessionId: 's', update } });
  send({ id, result: { protocolVersion: 1, sessionId: 's', stopReason: 'end_turn' } });
});`;

const box = createSandbox({ files: { 'a.js': '' } });

async function connect([file = '', ...args]: string[]): Promise<{
  turn(work: object): Promise<void>;
  close(): Promise<unknown>;
}> {
  const child = spawn(file, args, { cwd: box.project, env: box.env, stdio: ['pipe', 'pipe', 'ignore'] });
  const send = (message: object): unknown => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let answered = (): void => {};
  readline.createInterface({ input: child.stdout }).on('line', (line) => {
    const { id, method, error } = JSON.parse(line);
    if (error) throw new Error(error.message);
    if (!method) answered();
    else if (id !== undefined) send({ id, result: { content: '' } });
  });
  const request = (method: string, params: object): Promise<void> =>
    new Promise((resolve) => ((answered = resolve), send({ id: 0, method, params })));
  await request('initialize', { protocolVersion: 1 });
  await request('session/new', { cwd: box.project });
  return {
    turn: (_meta) => request('session/prompt', { sessionId: 's', prompt: [], _meta }),
    close: () => (child.stdin.end(), once(child, 'close')),
  };
}

try {
  await box.tori(['trust', '--yes'], { reject: true });
  const agent = [process.execPath, '-e', AGENT];
  const [direct, wrapped] = [await connect(agent), await connect([TORI, 'wrap', '--acp', '--auto', ...agent])];
  const file = { sessionId: 's', path: `${box.project}/a.js`, content: '' };
  const rows: [string, object, number][] = [
    ['ACP: a file read', { request: { method: 'fs/read_text_file', params: file }, calls: CALLS }, CALLS],
    ['ACP: a file write', { request: { method: 'fs/write_text_file', params: file }, calls: CALLS }, CALLS],
    ['ACP: a streamed chunk', { chunks: CHUNKS }, CHUNKS],
  ];
  for (const [name, work, count] of rows) {
    const times = await race(ROUNDS, { direct: () => direct.turn(work), wrapped: () => wrapped.turn(work) });
    report(name, times.wrapped / count, 'without tori', times.direct / count);
  }
  await Promise.all([direct.close(), wrapped.close()]);
} finally {
  box.remove();
}
