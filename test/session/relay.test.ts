import fs from 'node:fs';
import net from 'node:net';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../../lib/package-root.ts';
import { relay } from '../../lib/session/relay-client.ts';
import { serveRelay } from '../../lib/session/relay.ts';
import { sandbox } from '../support/sandbox.ts';

const RELAY = fs.readFileSync(packageFile('hooks/relay.sh'), 'utf8');

const shell = (script) => async (box, file, payload) => {
  const input = JSON.stringify(payload);
  const { exitCode, stdout, stderr } = await box.run('/bin/bash', ['-pc', script, 'relay', file, 'hook'], { input });
  if (exitCode === 0) return stdout;
  expect([exitCode, stdout]).toEqual([2, '']);
  throw new Error(stderr);
};

const CLIENTS = {
  shell: shell(RELAY),
  'old shell': shell(RELAY.replace('${BASH_VERSINFO[0]}', '3')),
  plugin: (_box, file, payload) => relay(file, 'hook', payload),
};

describe.each(Object.entries(CLIENTS))('the %s client', (_name, client) => {
  async function served(handle) {
    const box = sandbox({ git: false });
    const file = `${box.root}/relay`;
    const close = await serveRelay(file, handle);
    onTestFinished(close);
    const [port, ...keys] = fs.readFileSync(file, 'utf8').split(' ');
    return { file, close, port: Number(port), keys, send: (payload) => client(box, file, payload) };
  }

  test('carries any payload and answer exactly', async () => {
    let received;
    const { send } = await served(async (hook, payload) => ((received = payload), `${hook} ${payload.slice(-2)} €\\n`));
    const sizes = fc.constantFrom(0, 2990, 2994, 2997, 2998, 2999, 31_994, 31_997, 32_001, 1_000_000);
    await fc.assert(
      fc.asyncProperty(sizes, fc.string({ unit: 'binary', maxLength: 4 }), async (size, text) => {
        const payload = `${'x'.repeat(size)}${text}\x7f%s\\!`;
        expect(await send(payload)).toBe('hook !" €\\n');
        expect(received === JSON.stringify(payload)).toBe(true);
      }),
      { seed: 1, numRuns: 30 },
    );
  });

  test('answers calls that overlap, each with its own answer, and none once the file is gone', async () => {
    const held = [];
    const { send, file } = await served(
      (_hook, payload) =>
        new Promise((resolve) => {
          if (held.push(() => resolve(payload)) === 3) for (const answer of held.splice(0).reverse()) answer();
        }),
    );
    expect(await Promise.all([1, 2, 3].map(send))).toEqual(['1', '2', '3']);
    expect(await Promise.all([4, 5, 6].map(send))).toEqual(['4', '5', '6']);
    fs.rmSync(file);
    await expect(send(7)).rejects.toThrow('not answering');
  });

  test('blocks on an exception, with its message', async () => {
    const { send } = await served(() => Promise.reject(new Error('the disk is full')));
    await expect(send({})).rejects.toThrow('the disk is full');
  });

  test('blocks when tori has died, or dies while the call is held', async () => {
    const { send, close, file } = await served(() => (close(), new Promise(() => {})));
    await expect(send({})).rejects.toThrow('not answering');
    await expect(send({})).rejects.toThrow('not answering');
    fs.rmSync(file);
    await expect(send({})).rejects.toThrow('not answering');
  });

  test('blocks when no answer comes in time', async () => {
    const { send, file } = await served(() => new Promise(() => {}));
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/\d+\n/, '1\n'));
    await expect(send({})).rejects.toThrow('not answering');
  });

  test('tells nothing to, and takes no answer from, whoever holds the port afterwards', async () => {
    const { send, close, port } = await served(async () => '');
    close();
    let heard = '';
    const impostor = net.createServer((socket) =>
      socket
        .on('error', () => {})
        .on('data', (data) => (heard += data))
        .write('guess\n+{}\0'),
    );
    await new Promise((resolve) => impostor.listen(port, '127.0.0.1', resolve));
    onTestFinished(() => void impostor.close());
    await expect(send('file contents')).rejects.toThrow('not answering');
    expect(heard).not.toContain('file contents');
  });

  test('is not heard without the greeting', async () => {
    let calls = 0;
    const { send, file, port, keys } = await served(async () => String(++calls));
    expect(fs.statSync(file).mode & 0o777).toBe(0o600);
    fs.writeFileSync(file, [port, 'guess', ...keys.slice(1)].join(' '));
    await expect(send({})).rejects.toThrow('not answering');
    expect(calls).toBe(0);
  });
});
