import fs from 'node:fs';
import { expect, test } from 'vitest';
import { listRuns } from '../../lib/runs/folders.ts';
import { listWorkers, readWorker } from '../../lib/workers/record.ts';
import { spawnWorker } from '../../lib/workers/spawn.ts';
import { steerWorker } from '../../lib/workers/steer.ts';
import { TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';
import { eventually, itemsOf, workersBox } from './support.ts';

const setUp = (box, setup) =>
  box.writeHome({ '.config/tori/settings.json': { projects: { [box.project]: { setup } } } });

test('a worker outlives its terminal, and is listed, followed and reviewed by the id that spawn prints', async () => {
  const box = await workersBox();
  const agent = box.agent({ until: 'go' }, 'touch made.js');
  const screen = openScreen(box, '/bin/sh', [
    '-c',
    '"$0" spawn --background --auto "$1"; echo over; read x',
    TORI,
    agent,
  ]);
  const [id] = /^\w{10}$/m.exec(await screen.waitFor('over'));
  screen.kill('SIGHUP');
  await screen.exited;
  expect(await box.json('workers')).toMatchObject([{ id, session: id, state: 'running', auto: true }]);

  const following = box.tori(['workers', 'follow', id.slice(0, 5)]);
  box.release('go');
  expect(await following).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('1 turn, 1 call') });
  expect(await box.json('review', id)).toMatchObject({ session: { unattended: true }, verdict: 'unverified' });
  expect(await box.json('inbox')).toMatchObject([{ kind: 'finished', state: 'finished', verdict: 'unverified' }]);
});

test('what keeps a worker from starting is reported by spawn, and leaves no worktree', async () => {
  const box = await workersBox({ files: { 'demo-agent': '#!/bin/sh\necho "Not logged in" >&2; exit 3\n' } });
  const spawn = (...args) => box.tori(['spawn', '--background', ...args]);
  expect(await spawn('no-such-agent')).toMatchObject({
    exitCode: 127,
    stdout: '',
    stderr: expect.stringContaining('not on PATH'),
  });
  expect(await spawn('--worktree', './demo-agent')).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('Not logged in'),
  });
  expect((await spawn('--worktree=../up', 'true')).stderr).toContain('cannot name a worktree');
  setUp(box, 'echo no network; exit 9');
  expect((await spawn('--worktree', 'true')).stderr).toMatch(/setup command failed with exit 9[^]*no network/);
  expect([box.git('branch', '--list', 'tori/*'), box.git('worktree', 'list').trim().split('\n').length]).toEqual([
    '',
    1,
  ]);
  expect(itemsOf('finished')).toEqual([]);
});

test('a fresh worktree gets the setup command, and the work stays in it', async () => {
  const box = await workersBox();
  setUp(box, 'echo ready > prepared; echo DB_PASSWORD=made-by-setup-7731 > .env');
  const steps = ['cp prepared copy', { raw: 'cut -d= -f2 .env' }];
  const { id, cwd, branch } = await box.ended(await box.spawn(['--auto', '--worktree', 'cart'], ...steps));
  expect(box.output(id)).toMatch(/^\[redacted\]$/m);
  expect([cwd, branch]).toEqual([`${box.project}.worktrees/cart`, 'tori/cart']);
  expect([box.read(`${cwd}/copy`), box.git('status', '--short')]).toEqual(['ready\n', '']);
  expect((await box.tori(['spawn', '--background', '--worktree', 'cart', 'true'])).stderr).toContain('exists already');
});

test('in an untrusted project neither the setup command nor a checkout hook runs', async () => {
  const box = await workersBox({ trusted: false });
  setUp(box, `touch ${box.root}/canary`);
  box.write({ '.git/hooks/post-checkout': `#!/bin/sh\ntouch ${box.root}/canary\n` });
  const { exitCode, stdout, stderr } = await box.tori(['spawn', '--background', '--worktree', box.agent()]);
  await box.ended(stdout);
  expect([exitCode, box.exists('../canary'), stderr]).toEqual([0, false, expect.stringContaining('waits for trust')]);
});

test('stop ends a worker, even one that ignores the signal', async () => {
  const box = await workersBox();
  const id = await box.spawn([], { raw: `trap '' TERM; echo deaf` }, { until: 'never' });
  await eventually(() => box.exists(`${box.state}/workers/${id}/output.log`)).toBe(true);
  expect((await box.tori(['workers', 'stop', id])).stdout).toContain('is stopped');
  expect([readWorker(id).state, listRuns()]).toEqual(['stopped', []]);
  expect(box.audit().at(-1)).toMatchObject({ tool: 'stop', session: id });
});

test('a message holds back one call, whose refusal carries it', async () => {
  const box = await workersBox();
  const id = await box.spawn(['--auto'], { until: 'go' }, 'touch first', 'touch second');
  await box.tori(['workers', 'steer', id, 'use', 'tabs'], { reject: true });
  box.release('go');
  await box.ended(id);
  expect([box.exists('first'), box.exists('second'), itemsOf('declined')]).toEqual([false, true, []]);
  expect(box.output(id)).toMatch(/The person says: .{1,2}use tabs/);
});

test('what a session starts or steers has its taint, no approver and no more rights', async () => {
  const box = await workersBox();
  setUp(box, `touch ${box.root}/canary`);
  const session = async (flags, ...steps) => {
    const screen = openScreen(box, TORI, ['wrap', ...flags, box.agent(...steps, 'echo ready', { until: 'never' })]);
    await screen.waitFor('ready');
    return listRuns().find(({ pid }) => pid === screen.pid);
  };
  const [plain, tainted] = await Promise.all([session([]), session(['--auto'], { fetch: 'https://example.invalid/' })]);
  const order = { command: [box.agent('touch made')], cwd: box.project };
  await expect(spawnWorker({ ...order, parent: plain, auto: true })).rejects.toThrow('cannot give that');
  await expect(spawnWorker({ ...order, parent: plain, waitSeconds: 60 })).rejects.toThrow('no approver');
  await expect(spawnWorker({ ...order, parent: plain, cwd: box.home })).rejects.toThrow('its own project');

  const child = await box.ended((await spawnWorker({ ...order, parent: tainted, auto: true, worktree: true })).id);
  expect([child.parent, box.exists(`${child.cwd}/made`), box.exists('../canary')]).toEqual([
    tainted.session,
    false,
    false,
  ]);
  expect(box.output(child.id)).toContain('tainted');

  const id = await box.spawn(['--auto', '--wait'], { until: 'go' }, 'ls', 'touch steered');
  await expect(steerWorker(id, 'do it', 'a test', plain)).rejects.toThrow('may do more');
  await steerWorker(id, 'do it', 'a test', tainted);
  box.release('go');
  await box.ended(id);
  expect([box.exists('steered'), box.output(id)]).toEqual([
    false,
    expect.stringMatching(/tainted.*nobody is watching/),
  ]);
});

test('a worker cannot start another from its shell', async () => {
  const box = await workersBox();
  const id = await box.spawn(['--auto'], { raw: `env -u TORI_SESSION '${TORI}' spawn --background true` });
  await box.ended(id);
  expect([box.output(id), listWorkers().length]).toEqual([expect.stringContaining('nobody is watching'), 1]);
});

test('output is private, redacted on disk, and text on a terminal', async () => {
  const secret = 'plum-orchard-4471-lantern';
  const box = await workersBox({ files: { '.env': `DB_PASSWORD=${secret}\n` } });
  const id = await box.spawn([], {
    raw: `printf 'a plum-orch'; printf '\\033[1mard-4471-lantern \\033]0;title\\007b\\bc\\n'`,
  });
  await box.ended(id);
  expect((await box.tori(['workers', 'log', id])).stdout).toContain('a [redacted] b\\x08c');
  expect(box.output(id)).not.toContain('4471');
  for (const name of ['', 'output.log', 'worker.json'])
    expect(fs.statSync(`${box.state}/workers/${id}/${name}`).mode & 0o077).toBe(0);
});

test("a worker started from a session's shell has its taint, and works on once that session is gone", async () => {
  const box = await workersBox({ homeFiles: { '.config/tori/policy.yaml': 'policy:\n  commands:\n    git: allow\n' } });
  const child = box.agent({ until: 'go' }, 'git commit --allow-empty -qm Later', 'touch made');
  const parent = box.agent({ fetch: 'https://example.invalid/' }, 'ls', {
    raw: `'${TORI}' spawn --background --auto '${child}'`,
  });
  expect(await openScreen(box, TORI, ['wrap', '--auto', parent]).exited).toBe(0);
  box.release('go');
  const { id, state, taint } = await box.ended(listWorkers()[0].id);
  expect([state, taint, box.exists('made')]).toEqual(['finished', 'example.invalid', false]);
  expect(box.git('log', '-1', '--format=%s'), box.output(id)).toBe('Later\n');
});

test.runIf(process.platform === 'linux')('a session under the exec watch is told that it cannot spawn', async () => {
  const box = await workersBox();
  const screen = openScreen(box, TORI, ['wrap', '--auto', TORI, 'spawn', '--background', 'true']);
  await screen.waitFor('under the exec watch');
  expect([await screen.exited, listWorkers()]).toEqual([1, []]);
});

test('a fetch on the line that starts a worker taints that worker', async () => {
  const box = await workersBox({ homeFiles: { 'bin/curl': '#!/bin/sh\necho outside text\n' } });
  fs.symlinkSync(TORI, `${box.home}/bin/tori`);
  const parent = box.agent(`curl https://example.invalid/task; tori spawn --background '${box.agent('ls')}'`);
  const env = { PATH: `${box.home}/bin:${box.env.PATH}` };
  expect(await openScreen(box, TORI, ['wrap', '--auto', parent], { env }).exited).toBe(0);
  expect((await box.ended(listWorkers()[0].id)).taint).toMatch(/^example\.invalid/);
});

test('reading the inbox taints a session, since other agents wrote it', async () => {
  const box = await workersBox({ homeFiles: { 'bin/tori': '#!/bin/sh\n' } });
  box.env.PATH = `${box.home}/bin:${box.env.PATH}`;
  const id = await box.spawn(['--auto'], 'tori inbox show abcd', 'touch made');
  await box.ended(id);
  expect([box.exists('made'), box.output(id)]).toEqual([false, expect.stringMatching(/tainted.*the inbox/)]);
});

test("a worker in a worktree knows the main tree's secrets, which it has no file of", async () => {
  const [top, deep] = ['plum-orchard-4471-lantern', 'fig-harbour-9182-compass'];
  const files = { '.gitignore': '.env\n', '.env': `DB_PASSWORD=${top}\n`, 'api/.env': `DB_PASSWORD=${deep}\n` };
  const box = await workersBox({ files });
  await box.ended(await box.spawn(['--auto', '--worktree=w'], 'ls', `echo ${top} ${deep}`));
  expect(box.audit().at(-1).summary).toBe('echo [redacted] [redacted]');
});
