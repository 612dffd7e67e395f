import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readDraft } from '../../lib/approvals/drafts.ts';
import { finishPairing, startPairing } from '../../lib/remote/pairing.ts';
import { updateRemote } from '../../lib/remote/store.ts';
import { draft, machine, server, until } from './support.ts';

const many = (count, make) => Promise.all(Array.from({ length: count }, make));

test('a code works once, however it is typed and however many race, and only hashes are kept', async () => {
  const box = await server();
  const code = await box.code();
  expect(box.read(box.file).replaceAll('-', '')).not.toContain(code.replaceAll('-', ''));
  const typed = ` ${code.toLowerCase().replaceAll('-', ' ').replaceAll('0', 'o').replaceAll('1', 'l')} `;
  const replies = await many(12, () => box.offer(typed));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, ...Array(11).fill(403)]);
  const { credential } = replies.find(({ result }) => result).result;
  expect(box.stored()).toMatchObject({ version: 1, devices: [{ name: 'Phone' }] });
  expect(box.read(box.file) + box.audit()).not.toContain(credential.slice(-64));
  expect([box.file, path.dirname(box.file)].map((file) => fs.statSync(file).mode & 0o777)).toEqual([0o600, 0o700]);
  expect(box.audit()).toContain('pair Phone');
});

test('a code survives four wrong tries and a bad name, and of tries that race only five are judged', async () => {
  const box = await server();
  const first = await box.code();
  await many(4, () => box.offer('0000-0000-0000'));
  for (const name of ['', 'a\nb', 'a\u202eb', '<b>', 'x'.repeat(41)])
    expect((await box.offer(first, name)).status).toBe(400);
  expect((await box.offer(first, 'Zoë’s phone')).status).toBe(200);

  const second = await box.code();
  const replies = await many(30, (_, n) => box.offer(`${n}`));
  expect(replies.filter(({ error }) => error.startsWith('Wrong code'))).toHaveLength(5);
  expect((await box.offer(second)).status).toBe(403);
  expect(box.audit().match(/burn the code/g)).toHaveLength(1);
  expect((await box.remote('revoke', "zoë's phone")).exitCode).toBe(0);
});

test('a code lives five minutes, and a new one replaces it', async () => {
  machine();
  await updateRemote((remote) => (remote.enabled = true));
  const start = Date.now();
  const now = vi.spyOn(Date, 'now').mockReturnValue(start);
  onTestFinished(() => now.mockRestore());
  const [old, { code }] = [await startPairing('a test'), await startPairing('a test')];
  await expect(finishPairing(old.code, 'Phone', '::1')).rejects.toThrow('Wrong code');
  now.mockReturnValue(start + 300_000);
  await expect(finishPairing(code, 'Phone', '::1')).rejects.toThrow('No code is waiting');
  now.mockReturnValue(start + 299_999);
  await expect(finishPairing(code, 'Phone', '::1')).resolves.toMatchObject({ name: 'Phone' });
});

test("revoking closes that device's connections, with an answer half sent, and no other's", async () => {
  const box = await server();
  const [lost, kept] = [await box.pair('Phone'), await box.pair('phone')];
  const [lostStream, keptStream] = [await box.watch(lost), await box.watch(kept)];
  expect((await box.remote('revoke')).stderr).toContain('Paired: "Phone", "phone 2"');
  expect((await box.remote('revoke', 'Tablet')).exitCode).toBe(2);
  const { id } = draft(box);
  const body = JSON.stringify({ method: 'inbox.answer', params: { id, choice: 'allow' } });
  const slow = box.socket().resume();
  slow.write(
    `POST /call HTTP/1.1\r\nHost: ${box.host}\r\nOrigin: ${box.origin}\r\nAuthorization: Bearer ${lost}\r\n` +
      `Content-Type: application/json\r\nContent-Length: ${body.length}\r\n\r\n${body.slice(0, -1)}`,
  );

  expect((await box.remote('revoke', 'phone')).stdout).toBe('Revoked Phone.');
  slow.write('}');
  await until(() => expect([lostStream.closed, slow.closed]).toEqual([true, true]));
  expect((await box.call(lost, 'inbox.list')).status).toBe(401);
  await until(() => expect(keptStream.text).toContain(id));
  expect([keptStream.closed, readDraft(id).state]).toEqual([false, 'waiting']);

  const code = await box.code();
  await box.remote('revoke', '--all');
  await until(() => expect(keptStream.closed).toBe(true));
  expect((await box.offer(code)).status).toBe(403);
});
