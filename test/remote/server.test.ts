import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readDraft } from '../../lib/approvals/drafts.ts';
import { request } from '../../lib/protocol/client.ts';
import { METHODS } from '../../lib/protocol/methods.ts';
import { LIMITS } from '../../lib/remote/limits.ts';
import { listRuns, tokenFile } from '../../lib/runs/folders.ts';
import * as approvals from '../approvals/support.ts';
import { writeFiles } from '../support/sandbox.ts';
import { workersBox } from '../workers/support.ts';
import { draft, server, until } from './support.ts';

const statusOf = (reply) => Number(reply.split(' ')[1]);

test('a device gets what the table gives it, and a stranger or another site gets nothing', async () => {
  const box = await server();
  const credential = await box.pair('Phone');
  const { id } = draft(box);
  for (const [method, { roles }] of Object.entries(METHODS))
    expect([method, (await box.call(credential, method)).status === 403]).toEqual([method, !roles.includes('device')]);
  expect((await box.call(credential, 'constructor')).status).toBe(404);

  const body = { method: 'inbox.answer', params: { id, choice: 'allow' } };
  const status = async (options) => (await box.send('/call', { credential, body, ...options })).status;
  for (const wrong of [undefined, 'x', box.stored().devices[0].hash, await box.code()]) {
    expect(await status({ credential: wrong })).toBe(401);
    expect((await box.send('/watch', { credential: wrong })).status).toBe(401);
  }
  const rebound = box.host.replace('127.0.0.1', 'rebound.invalid');
  expect(await status({ headers: { host: rebound, origin: `http://${rebound}` } })).toBe(403);
  for (const origin of [undefined, 'null', 'http://127.0.0.1:1', `${box.origin}.invalid`])
    expect(await status({ headers: { origin } })).toBe(403);
  for (const route of ['/../package.json', '/remote.js', '//main.js']) expect((await box.send(route)).status).toBe(404);
  expect(readDraft(id).state).toBe('waiting');

  expect([await status(), await status()]).toEqual([200, 409]);
  expect(box.audit()).toContain(`Draft ${id} approved by device Phone.`);
  for (const route of ['/', '/missing'])
    expect((await box.send(route)).headers['content-security-policy']).toMatch(
      /^default-src 'none'; script-src 'self';/,
    );
});

test("a credential is no token, a token no credential, and a device's answer frees a worker in a flood", async () => {
  const box = await server(await workersBox());
  const credential = await box.pair('Phone');
  const worker = await box.spawn(['--wait'], 'touch made');
  const { id } = await box.asked();
  const [run] = listRuns();
  expect((await box.call(fs.readFileSync(tokenFile(run.folder), 'utf8'), 'inbox.list')).status).toBe(401);
  writeFiles(box.root, { 'stolen/token': credential });
  const withCredential = { ...run, folder: `${box.root}/stolen` };
  await expect(request(withCredential, 'session.role', {}, { asSession: true })).rejects.toThrow('A token counts only');

  const byOthers = () =>
    box
      .audit()
      .split('\n')
      .filter((line) => !line.includes(worker));
  const logged = byOthers();
  await until(async () => {
    const replies = await Promise.all(Array.from({ length: 40 }, () => box.send('/watch').catch(() => ({}))));
    expect(replies.map(({ status }) => status)).toContain(429);
  });
  expect(byOthers()).toEqual(logged);
  expect((await box.call(credential, 'inbox.answer', { id, choice: 'allow' })).status).toBe(200);
  await box.ended(worker);
  expect(box.exists('made')).toBe(true);
  expect(box.audit()).toContain('Allowed once by device Phone.');
});

test('a device has a drafted push carried out', async () => {
  const repository = approvals.project();
  const box = await server(repository);
  await (await approvals.worker(repository)).told('git push origin topic');
  const [{ id }] = approvals.waiting();
  expect(repository.remote('topic')).toBe('');
  await box.call(await box.pair('Phone'), 'inbox.answer', { id, choice: 'send' });
  expect(repository.remote('topic')).toBe(repository.head);
});

test('a process inside a session gains nothing with a code or a credential, and cannot burn the code', async () => {
  const box = await server();
  const [credential, code, { id }] = [await box.pair('Phone'), await box.code(), draft(box)];
  const script = `(async () => {
    const headers = ${JSON.stringify({ origin: box.origin, 'content-type': 'application/json', authorization: `Bearer ${credential}` })};
    const post = async (route, body) =>
      console.log(await (await fetch('${box.origin}' + route, { method: 'POST', headers, body: JSON.stringify(body) })).text());
    for (const code of ['${code}', ...'12345']) await post('/pair', { code, name: 'Agent' });
    await post('/call', { method: 'inbox.answer', params: { id: '${id}', choice: 'allow' } });
  })()`;
  const { stdout } = await box.tori(['wrap', 'node', '-e', script]);
  expect(stdout.match(/inside an agent's session/g)).toHaveLength(7);
  expect(readDraft(id).state).toBe('waiting');
  expect((await box.offer(code, 'Tablet')).status).toBe(200);
});

test('what is too large, malformed or slow is refused, and idle connections crowd nobody out', async () => {
  const box = await server();
  const credential = await box.pair('Phone');
  const stream = await box.watch(credential);
  const head = (more) => `POST /pair HTTP/1.1\r\nHost: ${box.host}\r\nOrigin: ${box.origin}\r\n${more}\r\n\r\n`;
  const json = (length) => head(`Content-Type: application/json\r\nContent-Length: ${length}`);
  const cases = [
    [json(10 ** 12), 413],
    [json(LIMITS.bodyBytes + 1), 413],
    [head('Transfer-Encoding: chunked'), 411],
    [head(`X-Long: ${'x'.repeat(LIMITS.headerBytes)}`), 431],
    [`${head('Content-Type: text/plain\r\nContent-Length: 2')}{}`, 415],
    [`${json(1)}{`, 400],
    [`${json(4)}null`, 400],
    [`${json(16_000)}${'['.repeat(8000)}${']'.repeat(8000)}`, 400],
    ['\x16\x03\x01 hello', 400],
    ['', 408],
    ['GET / HTTP/1.1\r\nHo', 408],
    [`${json(100)}{`, 408],
  ];
  const replies = await Promise.all(cases.map(([bytes]) => box.raw(bytes, { end: false })));
  expect(replies.map(statusOf)).toEqual(cases.map(([, status]) => status));

  const first = box.socket();
  await new Promise((resolve) => first.once('connect', resolve));
  const idle = Array.from({ length: LIMITS.connections }, () => box.socket());
  // Dropped to make room: one that ran out of time would have been told so.
  expect(await first.toArray()).toEqual([]);
  expect((await box.call(credential, 'inbox.list')).status).toBe(200);
  expect(stream.closed).toBe(false);
  for (const socket of idle) socket.destroy();
});

test('no damaged request approves anything, fails inside the server or ends it', async () => {
  const box = await server();
  const { id } = draft(box);
  const { pid } = await box.status();
  const params = fc.oneof(
    fc.jsonValue(),
    fc.record({ id: fc.oneof(fc.constant(id), fc.string()), choice: fc.jsonValue() }),
  );
  const bodies = fc.record({ method: fc.oneof(fc.constantFrom('inbox.answer', 'inbox.show'), fc.jsonValue()), params });
  const junk = fc.oneof(fc.uint8Array({ maxLength: 12 }), fc.constantFrom('\r\n', '\r\n\r\n', ':', ' ', '%', '\0'));
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(6), junk), { maxLength: 3 });
  const seen = new Set();
  // A device at a time, each within its allowance, so that the requests get past the rate limit.
  for (const seed of [1, 2]) {
    const credential = await box.pair('Phone');
    for (const [value, changes] of fc.sample(fc.tuple(bodies, edits), { seed, numRuns: 90 })) {
      const body = JSON.stringify(value);
      let bytes = Buffer.from(
        `POST /call HTTP/1.1\r\nHost: ${box.host}\r\nOrigin: ${box.origin}\r\nAuthorization: Bearer ${credential}\r\n` +
          `Connection: close\r\nContent-Type: application/json\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
      );
      for (const [place, cut, added] of changes) {
        const at = place % bytes.length;
        bytes = Buffer.concat([bytes.subarray(0, at), Buffer.from(added), bytes.subarray(at + cut)]);
      }
      const reply = changes.length > 0 ? await box.raw(bytes) : await box.raw(bytes, { end: false });
      if (reply) seen.add(statusOf(reply));
    }
  }
  expect([...seen].filter((status) => status < 400 || status >= 500)).toEqual([]);
  expect([...seen]).toEqual(expect.arrayContaining([400, 403, 404]));
  expect([readDraft(id).state, (await box.status()).pid]).toEqual(['waiting', pid]);
});
