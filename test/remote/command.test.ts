import fs from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { encode } from 'uqr';
import { expect, onTestFinished, test } from 'vitest';
import { isLiving } from '../../lib/processes/owner.ts';
import { TORI, writeFiles } from '../support/sandbox.ts';
import { machine, server, until } from './support.ts';

test('it is off until switched on, and only a person changes anything', async () => {
  const box = machine();
  expect(await box.status()).toMatchObject({ enabled: false, running: false, devices: [] });
  expect(await box.remote('pair')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('is off') });
  const inSession = (...args) => box.tori(['remote', ...args], { env: { TORI_SESSION: 'x' } });
  for (const args of [['on', '--listen', 'localhost:0'], ['off'], ['pair'], ['revoke', '--all']])
    expect(await inSession(...args)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('for a person') });
  expect((await inSession('status')).stdout).toContain('is off');
  expect(fs.existsSync(box.file)).toBe(false);
});

test('the server outlives its command, is told from a dead one, and keeps its address and devices', async () => {
  const box = await server();
  const credential = await box.pair('Phone');
  const { pid } = await box.status();
  await box.remote('on');
  expect(await box.status()).toMatchObject({ enabled: true, running: true, pid, url: `${box.origin}/` });

  process.kill(pid, 'SIGKILL');
  await until(() => expect(isLiving(box.stored().server)).toBe(false));
  expect(await box.status()).toMatchObject({ enabled: true, running: false, pid: null });
  expect((await box.remote('pair')).stderr).toContain('not running');

  await box.remote('on');
  const [stream, code, { server: second }] = [await box.watch(credential), await box.code(), box.stored()];
  expect(stream.closed).toBe(false);
  expect((await box.remote('off')).stdout).toBe('Remote access is off.');
  expect(isLiving(second)).toBe(false);
  await until(() => expect(stream.closed).toBe(true));
  await box.remote('on');
  expect((await box.offer(code)).status).toBe(403);
  expect((await box.call(credential, 'inbox.list')).status).toBe(200);
});

test('a port that is taken is said plainly and changes nothing, and a move ends the old server', async () => {
  const box = await server();
  const before = box.stored();
  const other = createServer();
  await new Promise((resolve) => other.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void other.close());
  const { exitCode, stderr } = await box.remote('on', '--listen', `localhost:${other.address().port}`);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('another program has that port')]);
  expect(box.stored()).toEqual(before);
  expect((await box.send('/')).status).toBe(200);

  await box.remote('on', '--listen', 'localhost:0');
  expect([before.server, box.stored().server].map(isLiving)).toEqual([false, true]);
});

test('a damaged file stops the server, is named, and is not overwritten', async () => {
  const box = await server();
  const { server: running } = box.stored();
  fs.writeFileSync(box.file, '{"version": 1, "enabled": tr');
  await until(() => expect(isLiving(running)).toBe(false));
  expect((await box.remote('on', '--listen', 'localhost:0')).stderr).toContain('remote.json');
  expect(fs.readFileSync(box.file, 'utf8')).toBe('{"version": 1, "enabled": tr');
});

test('the QR code holds the address and the code', async () => {
  const box = await server();
  const { stdout } = await box.remote('pair');
  const rows = stdout
    .split('\n\n')[0]
    .split('\n')
    .map((line) => [...line.slice(2)]);
  const dark = rows.flatMap((row) => [' ▄', ' ▀'].map((signs) => row.map((sign) => signs.includes(sign))));
  const { data } = encode(`${box.origin}/#${/\w{4}-\w{4}-\w{4}/.exec(stdout)[0]}`, { border: 4 });
  expect(dark.slice(0, data.length)).toEqual(data);
});

// In a network of its own, with interfaces that lead nowhere.
test.runIf(process.platform === 'linux')(
  "it listens on Tailscale's address, and on no other, typed or saved",
  async () => {
    const box = machine();
    writeFiles(box.root, {
      'network.sh': `#!/bin/sh
      PATH=$PATH:/usr/sbin:/sbin
      ip link add name tailscale0 type veth peer name wan0
      ip address add 100.101.102.103/32 dev tailscale0
      ip address add 100.70.0.9/24 dev wan0
      ip address add 192.168.77.2/24 dev wan0
      ip link set tailscale0 up && ip link set wan0 up
      until ip link show tailscale0 | grep -q 'state UP'; do sleep 0.05; done
      step() { "$TORI" remote "$@" 2>&1; echo "exit $?, listening: $(ss -Hltn | awk '{print $4}')"; echo; }
      step on --listen 0.0.0.0
      step on --listen 100.70.0.9
      step on
      for from in 100.101.102.103 192.168.77.2; do
        node -e 'http.get("http://100.101.102.103:8674/", { localAddress: process.argv[1] }, (r) => r.resume() && console.log(r.statusCode)).on("error", () => console.log("dropped"))' $from
      done; echo
      step off
      sed -i s/100.101.102.103/192.168.77.2/ "$STORE"
      step on
      "$TORI" remote off`,
    });
    const isolate = path.join(import.meta.dirname, '../../scripts/isolate.sh');
    const { stdout } = await box.run(isolate, [`${box.root}/network.sh`], { env: { TORI, STORE: box.file } });
    expect(stdout.split('\n\n').slice(0, 6)).toEqual(
      [
        /Will not listen on 0.0.0.0.*exit 2, listening: $/s,
        /no Tailscale interface.*exit 2, listening: $/s,
        /is on at http:\/\/100.101.102.103:8674.*exit 0, listening: 100.101.102.103:8674$/s,
        /^200\ndropped$/,
        /exit 0, listening: $/,
        /saved address is refused.*192.168.77.2.*exit 1, listening: $/s,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  },
);
