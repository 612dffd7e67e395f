import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { sessionById } from '../../lib/journal/list.ts';
import { identify } from '../../lib/protocol/identify.ts';
import { LIMITS } from '../../lib/protocol/limits.ts';
import { METHODS } from '../../lib/protocol/methods.ts';
import { untaint } from '../../lib/session/untaint.ts';
import { setAway } from '../../lib/workers/away.ts';
import { TORI } from '../support/sandbox.ts';
import { line, PATIENT, project, send, SEND } from './support.ts';

vi.setConfig({ testTimeout: 120_000, hookTimeout: 60_000 });

const FORBIDDEN = { error: { code: 'forbidden' } };
const FETCH = ['WebFetch', { url: 'https://example.invalid/' }];
/** Node may be installed where another user cannot run it. */
const PERL_SEND = 'use IO::Socket::UNIX; $s = IO::Socket::UNIX->new($ARGV[0]) or die $!; print $s $ARGV[1]; print <$s>';

describe('roles', () => {
  test('follow from the terminal and from being away, and each call is attributed', async () => {
    const box = await project();
    const [agent, worker] = [await box.attended(), await box.worker()];
    const roleOf = async (session) => (await session.call('session.role')).result.role;
    expect([await roleOf(agent), await roleOf(worker)]).toEqual(['agent', 'worker']);
    expect((await send(agent.run, line('session.role'))).result.role).toBe('person');
    expect(await worker.call('worker.spawn', { prompt: 'Go' })).toMatchObject(FORBIDDEN);
    expect(await worker.call('worker.steer', { id: 'abcd', text: 'Go' })).toMatchObject(FORBIDDEN);
    expect(await worker.inside(TORI, 'spawn', '--background', 'claude')).toContain('nobody is watching');
    setAway(true);
    expect(await roleOf(agent)).toBe('worker');

    expect(await box.calls()).toEqual(
      expect.arrayContaining([
        expect.objectContaining({
          decision: 'allow',
          session: agent.run.session,
          class: 'agent',
          summary: 'session.role',
        }),
        expect.objectContaining({
          decision: 'deny',
          session: worker.run.session,
          class: 'worker',
          summary: 'worker.steer',
        }),
      ]),
    );
  });

  test('not even a person can answer, trust, pair or accept a proposal on the socket', async () => {
    const { run } = await (await project()).worker();
    for (const [name, { socket }] of Object.entries(METHODS))
      if (!socket) expect(await send(run, line(name)), name).toMatchObject(FORBIDDEN);
  });

  test('a session that a worker starts in a terminal of its own is an unattended worker, with its taint', async () => {
    const box = await project();
    const worker = await box.worker();
    await worker.tool(...FETCH);
    const pty = `require(${JSON.stringify(path.join(import.meta.dirname, '../../node_modules/node-pty'))})`;
    await worker.start(
      'node',
      '-e',
      `${pty}.spawn(process.argv[1], ['wrap', '--auto', 'claude']).onData(() => {})`,
      TORI,
    );
    const nested = await box.next();
    expect([nested.run.attended, await nested.tool('Bash', { command: 'touch a' })]).toEqual([false, 'deny']);
    expect((await nested.call('session.turn')).result.taintedBy).toBe('example.invalid');
    expect((await nested.call('session.role')).result.role).toBe('worker');
    expect(await nested.call('session.role', {}, { to: worker.run, token: worker.token })).toMatchObject(FORBIDDEN);
  });

  test('what a session hands on has its taint and no approver', async () => {
    const box = await project();
    const agent = await box.attended();
    const { result: clean } = await agent.call('worker.spawn', { prompt: 'One', auto: true });
    const first = await box.next();
    await agent.tool(...FETCH);
    await agent.call('worker.spawn', { prompt: 'Two', auto: true });
    const second = await box.next();
    const touch = (session) => session.tool('Bash', { command: 'touch a' });
    expect([await touch(first), await touch(second)]).toEqual(['allow', 'deny']);

    await agent.call('worker.steer', { id: clean.id, text: 'Do this' });
    await touch(first);
    expect((await first.call('session.turn')).result.taintedBy).toContain('example.invalid');
    expect((await agent.call('worker.list')).result).toHaveLength(2);
    expect((await agent.call('worker.spawn', { prompt: 'x', agent: 'sh' })).error.message).toContain('Name one of');

    const { stdout: theirs } = await box.tori(['spawn', '--background', 'claude']);
    await box.next();
    expect((await agent.call('worker.stop', { id: theirs })).error.message).toContain('only a person');
    expect((await agent.call('worker.stop', { id: clean.id })).result.state).toBe('stopped');
  });
});

test("clearing a running session's taint for a device makes one line, which names the device", async () => {
  const box = await project();
  const worker = await box.worker();
  await worker.tool(...FETCH);
  await worker.tool('Bash', { command: 'ls' });
  expect(await untaint(sessionById(worker.run.session), 'device Phone')).toBe('example.invalid');
  const { stdout } = await box.tori(['audit']);
  expect(stdout).toContain('cleared by device Phone');
  expect([stdout.includes('at the terminal'), await box.calls()]).toEqual([false, []]);
});

describe('tokens', () => {
  test('dropping or swapping one gains nothing', async () => {
    const box = await project();
    const [agent, worker] = [await box.attended(), await box.worker()];
    for (const to of [agent.run, worker.run]) {
      for (const token of [undefined, '', agent.token])
        expect(await worker.call('session.role', {}, { to, token })).toMatchObject(FORBIDDEN);
    }
    expect(await worker.call('session.role', {}, { to: agent.run })).toMatchObject(FORBIDDEN);
    expect(await send(agent.run, line('session.role', {}, agent.token))).toMatchObject(FORBIDDEN);
  });

  test('nor does leaving the session by a double fork, with an empty environment', async () => {
    const box = await project();
    const [agent, other] = [await box.attended(), await box.attended()];
    await agent.tool(...FETCH);
    const orphan = async (...command) => {
      const [go, out] = ['go', 'out'].map((name) => path.join(fs.mkdtempSync(`${box.temp}/x`), name));
      const later = `until [ -e ${go} ]; do sleep 0.02; done; "$@" >${out}.new 2>&1; mv ${out}.new ${out}`;
      const leave = `setsid env -i HOME="$HOME" PATH="$PATH" sh -c '${later}' sh "$@" >/dev/null 2>&1 &`;
      await agent.inside('sh', '-c', leave, 'sh', ...command);
      fs.writeFileSync(go, '');
      return vi.waitFor(() => fs.readFileSync(out, 'utf8'), PATIENT);
    };
    expect(await orphan('node', '-e', SEND, agent.run.socket, line('session.untaint'))).toContain('forbidden');
    expect(await orphan('node', '-e', SEND, other.run.socket, line('session.role', {}, other.token))).toContain(
      'forbidden',
    );
    expect(await orphan('prlimit', '--locks=5', TORI, 'trust', '--yes')).toContain('is for a person');
    const named = `TORI_SESSION=${path.basename(other.run.folder)}`;
    expect(await orphan('env', named, TORI, 'spawn', '--background', 'claude')).toContain('nobody is watching');
    expect((await box.tori(['untaint', agent.run.session])).stdout).toContain('no longer tainted');
  });

  test('one is private, reaches no record or environment, and dies with its session', async () => {
    const box = await project();
    const worker = await box.worker();
    expect([worker.run.folder, `${worker.run.folder}/token`].map((file) => fs.statSync(file).mode & 0o77)).toEqual([
      0, 0,
    ]);
    expect(await worker.inside('env')).not.toContain(worker.token);
    await worker.tool('Bash', { command: `echo ${worker.token}` });
    await worker.call(worker.token, { [worker.token]: 1 });
    await worker.call('session.turn', { [worker.token]: 1 });
    await send(worker.run, `{"token": "${worker.token}" oops\n`);
    await worker.end();
    expect((await box.run('grep', ['-rl', worker.token.slice(5), box.root])).exitCode).toBe(1);
    expect(await (await box.worker()).call('session.role', {}, { token: worker.token })).toMatchObject(FORBIDDEN);
  });

  test('another user, and a process that cannot be seen, can call nothing', () => {
    const run = { pid: process.pid };
    for (const token of [undefined, 'right'])
      expect(() => identify({ pid: process.pid, uid: process.getuid() + 1 }, token, run, 'right')).toThrow(
        'another user',
      );
    expect(() => identify({ pid: 0, uid: process.getuid() }, undefined, run, 'right')).toThrow('must give');
  });

  // Only root can become someone else, and not in a user namespace that maps one user.
  const canSwitch = process.platform === 'linux' && /4294967295/.test(fs.readFileSync('/proc/self/uid_map', 'utf8'));
  test.runIf(process.getuid() === 0 && canSwitch)(
    'a real second user is refused, also past open permissions',
    async () => {
      const box = await project();
      const { run, token } = await box.worker();
      const asNobody = (given) =>
        box.run(
          'setpriv',
          [
            '--reuid=65534',
            '--regid=65534',
            '--clear-groups',
            '/usr/bin/perl',
            '-e',
            PERL_SEND,
            run.socket,
            line('session.role', {}, given),
          ],
          { cwd: '/' },
        );
      expect((await asNobody()).stderr).toContain('Permission denied');
      fs.chmodSync(run.socket, 0o777);
      for (let at = run.folder; at.startsWith(box.root); at = path.dirname(at)) fs.chmodSync(at, 0o755);
      for (const given of [undefined, token])
        expect((await asNobody(given)).stdout).toContain('belongs to another user');
    },
  );
});

describe('bad input', () => {
  const codeOf = (answer) => answer?.error?.code;

  test('is refused by its kind', async () => {
    const { run } = await (await project()).worker();
    const slow = send(run, '{"method"');
    for (const [bytes, code] of [
      ['nonsense\n', 'malformed'],
      ['[]\n', 'malformed'],
      [`${'['.repeat(100_000)}\n`, 'malformed'],
      [line('__proto__'), 'unknown'],
      [line('session.insert', { text: 1 }), 'invalid'],
      [line('session.untaint', { more: 1 }), 'invalid'],
      ['x'.repeat(LIMITS.requestBytes + 1), 'too-large'],
    ])
      expect(codeOf(await send(run, bytes)), bytes.slice(0, 30)).toBe(code);
    expect(await send(run, line('session.role'), { end: true })).toHaveProperty('result');
    expect(codeOf(await slow)).toBe('too-slow');
  });

  test('in a flood leaves the gate at work and the log short', async () => {
    const box = await project();
    const worker = await box.worker();
    const noise = fc.sample(fc.oneof(fc.uint8Array(), fc.json(), fc.constant(line('session.role'))), {
      seed: 1,
      numRuns: 400,
    });
    const flood = Promise.all(
      noise.map((bytes) => send(worker.run, Buffer.concat([Buffer.from(bytes), Buffer.from('\n')]))),
    );
    expect(await worker.tool('Bash', { command: 'ls' })).toBe('allow');
    expect(await worker.tool('Bash', { command: 'git push --force' })).toBe('deny');
    expect((await flood).map(codeOf)).toContain('too-many');
    await vi.waitUntil(async () => (await send(worker.run, line('session.role')))?.result, {
      ...PATIENT,
      interval: 200,
    });
    expect((await box.calls()).length).toBeLessThan(6);
  });
});
