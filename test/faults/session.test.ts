// What goes wrong around a running session. Kills of tori and its terminal are in test/terminal and test/session.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startPuppet } from '../support/puppet.ts';
import { sandbox, TORI } from '../support/sandbox.ts';

const MOUNT = ['unshare', process.getuid() === 0 ? '-m' : '-rm'];
const canMount = spawnSync(MOUNT[0], [MOUNT[1], 'mount', '-t', 'tmpfs', 'tmpfs', '/mnt']).status === 0;
if (!canMount) console.warn('SKIPPED: the test of a full disk, which needs a mount namespace.');

async function working(box, options) {
  await box.tori(['trust', '--yes']);
  const agent = await startPuppet(box, options);
  onTestFinished(agent.quit);
  await agent.prompt('Work');
  await agent.shell('echo changed > b');
  await agent.endTurn();
  await agent.prompt('Go on');
  // Events are taken in order, so no snapshot is under way after this.
  await agent.shell('ls');
  return agent;
}

const project = () => sandbox({ files: { a: 'precious', b: 'b' } });
const stateOf = (box) => `${box.home}/.local/state/tori`;

test('while the project is moved away nothing may change it, and the session goes on once it is back', async () => {
  const box = project();
  const agent = await working(box);
  fs.renameSync(box.project, `${box.project}-moved`);
  expect(await agent.shell('rm a')).toMatchObject({ decision: 'deny', message: expect.stringMatching(/been moved/) });
  fs.renameSync(`${box.project}-moved`, box.project);
  await agent.shell('rm a');
  expect(box.exists('a')).toBe(false);
  expect((await agent.quit()).exitCode).toBe(0);
  await box.tori(['undo', '--yes']);
  expect([box.read('a'), box.read('b')]).toEqual(['precious', 'changed\n']);
});

test('a project that is deleted comes back as the message says', async () => {
  const box = project();
  const agent = await working(box);
  fs.rmSync(box.project, { recursive: true });
  const { message } = await agent.shell('touch c');
  await agent.endTurn();
  expect((await agent.quit()).exitCode).toBe(0);
  fs.mkdirSync(box.project);
  const [, args] = /`tori (undo.*?)`/.exec(message);
  const [id] = /\w{8}-\d+/.exec((await box.tori(['snapshots'])).stdout);
  await box.tori(args.replace('ID', `${id} --yes`).split(' '));
  expect([box.read('a'), box.read('b')]).toEqual(['precious', 'changed\n']);
  expect(box.git('log', '--format=%s')).toBe('Start\n');
});

test('without its state folder a session blocks every call', async () => {
  const box = project();
  const agent = await working(box);
  await agent.endTurn();
  fs.rmSync(stateOf(box), { recursive: true, maxRetries: 5 });
  expect(await agent.shell('rm a')).toMatchObject({ decision: 'blocked' });
  expect((await agent.quit()).stderr).toMatch(/journal .* was deleted/);
});

test.skipIf(!canMount)('on a full disk no call runs unrecorded, and all is whole once there is room', async () => {
  const box = project();
  fs.mkdirSync(stateOf(box), { recursive: true });
  const mount = 'mount -t tmpfs -o size=2m,mode=700 tmpfs "$0" && exec "$@"';
  const agent = await working(box, { prefix: [...MOUNT, 'sh', '-c', mount, stateOf(box)] });
  const home = `/proc/${agent.pid}/root${box.home}`;
  const filler = `${home}/.local/state/tori/filler`;
  expect(() => fs.writeFileSync(filler, Buffer.alloc(3e6))).toThrow(/ENOSPC/);

  box.write({ a: 'newer' });
  expect((await agent.shell('rm a')).decision).not.toBe('allow');
  const ran = [];
  let reply;
  for (let n = 0; (reply = await agent.shell(`echo ${n}`)).decision === 'allow'; n++) ran.push(`echo ${n}`);
  expect(reply.message).toMatch(/Free some/);

  fs.rmSync(filler);
  await agent.shell('rm a');
  await agent.endTurn();
  expect(box.exists('a')).toBe(false);
  fs.cpSync(`${home}/.local/state/tori`, stateOf(box), {
    recursive: true,
    filter: (file) => !/\/runs$|days\.json/.test(file),
  });
  expect((await box.tori(['audit', '--verify'])).exitCode).toBe(0);
  for (const args of [['audit'], ['review', '--json']]) {
    const { stdout } = await box.tori(args);
    for (const command of ran) expect(stdout).toContain(`"${command}"`);
  }
  await box.tori(['undo', '--yes']);
  expect(box.read('a')).toBe('newer');
});

test.each([
  ['ten years ahead', 3650],
  ['ten years back', -3650],
])('a clock that jumps %s in a session loses nothing', async (_, days) => {
  const box = project();
  const [jumped, clock] = [`${box.root}/jumped`, `${box.root}/clock.cjs`];
  box.write({
    [clock]: `const now = Date.now; Date.now = () => now() + (require('fs').existsSync('${jumped}') ? ${days} * 864e5 : 0);`,
  });
  const env = { NODE_OPTIONS: `--require ${clock}` };
  const agent = await working(box, { env });
  box.write({ [jumped]: '' });
  await agent.shell('rm a');
  expect((await agent.shell('git push --force')).decision).toBe('deny');
  await agent.endTurn();
  await agent.quit();
  await box.tori(['undo', '--yes'], { env });
  expect([box.read('a'), box.read('b')]).toEqual(['precious', 'changed\n']);
});

function damage(folder, change, wanted = /./) {
  for (const name of fs.readdirSync(folder, { recursive: true })) {
    const file = path.join(folder, name);
    if (wanted.test(name) && fs.statSync(file).isFile())
      fs.writeFileSync(file, change(fs.readFileSync(file, 'latin1')), 'latin1');
  }
}

test.each([
  ['sessions', (text) => text.replace('"type":"taint"', '\0\0\0')],
  ['sessions', (text) => text.replace(/\n[^\n]*"fetch"[^]*/, '\n')],
  ['sessions', (text) => text.slice(5)],
  ['conversations', () => ''],
])('damage in %s (%#) does not lift the taint of a resumed conversation, and untaint does', async (folder, change) => {
  const box = project();
  const first = await working(box);
  await first.call({ tool: 'fetch', urls: ['https://example.com/'] });
  await first.endTurn();
  await first.quit();
  damage(`${stateOf(box)}/${folder}`, change);
  const second = await startPuppet(box);
  onTestFinished(second.quit);
  expect((await second.shell('touch c')).message).toMatch(/tainted.*(damaged record|example.com)/);
  await box.tori(['untaint'], { reject: true });
  await second.quit();
  const third = await startPuppet(box);
  onTestFinished(third.quit);
  expect((await third.shell('touch c')).decision).toBe('allow');
});

test('a ruined journal stops no undo, and a ruined store is still listed and restores no wrong byte', async () => {
  const box = project();
  await (await working(box)).quit();
  const zeros = (text) => '\0'.repeat(text.length);
  damage(`${stateOf(box)}/sessions`, zeros);
  await box.tori(['undo', '--yes'], { reject: true });
  expect(box.read('b')).toBe('b');
  damage(`${stateOf(box)}/snapshots`, zeros, /objects/);
  const [, { id }] = await box.json('snapshots');
  expect((await box.tori(['undo', '--yes', id, '--force', '--', 'b'])).stderr).toContain('damaged');
  expect(box.read('b')).toBe('b');
});

test('a damaged compiled cache is made anew', async () => {
  const box = sandbox({ git: false });
  const [from, copy] = [path.join(fs.realpathSync(TORI), '../..'), `${box.root}/tori`];
  for (const name of ['dist', 'hooks', 'package.json'])
    fs.cpSync(`${from}/${name}`, `${copy}/${name}`, { recursive: true, filter: (file) => !file.includes('.cache') });
  fs.symlinkSync(path.join(import.meta.dirname, '../../node_modules'), `${copy}/node_modules`);
  const start = async () => (await box.run(`${copy}/dist/tori.cjs`, ['wrap', '--auto', 'true'])).exitCode;
  await start();
  const cache = `${copy}/dist/${fs.readdirSync(`${copy}/dist`).find((name) => name.endsWith('.cache'))}`;
  const damaged = fs.readFileSync(cache).fill(0, 8192, 12_288);
  fs.writeFileSync(cache, damaged);
  expect([await start(), fs.readFileSync(cache).equals(damaged)]).toEqual([0, false]);
});
