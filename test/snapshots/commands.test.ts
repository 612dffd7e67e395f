import { expect, test } from 'vitest';
import { sandbox, TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';
import { startSession } from './support.ts';

function afterTwoTurns() {
  const box = sandbox({ files: { 'src/a': '0', b: '0' } });
  const session = startSession(box);
  session.call('printf 1 > b');
  session.turn();
  session.call('rm -r src; printf 2 > b; git branch x; touch "$(printf "e\\033[2J")"');
  session.close();
  return { box, session };
}

test('tori undo shows its plan, asks, and says how to take it back', async () => {
  const { box } = afterTwoTurns();
  for (const [answer, exit, text] of [
    ['n', 1, '2'],
    ['y', 0, '1'],
  ]) {
    const screen = openScreen(box, TORI, ['undo']);
    expect(await screen.waitFor('[y/N]')).toMatch(
      /Back to the start of turn 2 .*\n {2}remove {3}branch x\n {2}revert {3}b\n {2}remove {3}e\\x1b\[2J\n {2}restore {2}src\/a\n/,
    );
    screen.type(`${answer}\r`);
    expect([await screen.exited, box.read('b')]).toEqual([exit, text]);
    if (exit === 0) await box.tori(['undo', '--yes', /tori undo (\S+)/.exec(screen.text())[1]], { cwd: box.home });
  }
  expect(box.read('b')).toBe('2');
});

test('tori undo takes a turn and paths, from a subfolder too, and after .git is gone', async () => {
  const { box } = afterTwoTurns();
  expect((await box.tori(['undo', '--dry-run'])).stdout).toContain('restore  src/a');
  expect(box.exists('src')).toBe(false);
  await box.tori(['undo', '--yes', '--', 'src/']);
  expect([box.read('src/a'), box.read('b')]).toEqual(['0', '2']);
  await box.run('rm', ['-rf', '.git']);
  await box.tori(['undo', '--turn', '1', '--yes', '--', '../b'], { cwd: `${box.project}/src` });
  expect(box.read('b')).toBe('0');
});

test('bad input gets a message that says what to do, and changes nothing', async () => {
  const { box } = afterTwoTurns();
  for (const [args, message] of [
    [[], /Pass --yes/],
    [['-y', 'b'], /No snapshot has the id "b".*paths go after/],
    [['-y', '--turn', '9'], /has turns 1 to 2/],
    [['-y', '--turn', 'x'], /whole number/],
    [['-y', '--force'], /needs the paths/],
    [['-y', '--', 'typo'], /neither on disk nor in the snapshot/],
    [['-y', '--', '../home'], /is outside/],
  ]) {
    expect(await box.tori(['undo', ...args])).toMatchObject({ failed: true, stderr: expect.stringMatching(message) });
  }
  expect(box.read('b')).toBe('2');
  expect((await box.tori(['undo'], { cwd: box.temp })).stderr).toMatch(/No snapshots of .* yet/);
});

test('tori snapshots lists them, newest first', async () => {
  const { box, session } = afterTwoTurns();
  expect(await box.json('snapshots')).toMatchObject([
    { session: session.id, turn: 2, when: expect.stringMatching(/^after rm -r src/), changedNext: 0 },
    { turn: 2, when: 'start of turn 2', changedNext: 3 },
    { turn: 1, when: 'after printf 1 > b' },
    { turn: 1, when: 'start of turn 1', changedNext: 1, leftOut: 0 },
  ]);
  expect((await box.tori(['snapshots'])).stdout).toMatch(
    /start of turn 2 +then 3 files changed\n[^]*of at most 5120 MB/,
  );
});

test.each([
  ['is trusted as before', {}, true],
  ['stays untrusted if the session was', { trusted: false }, false],
  ['stays untrusted if trust was revoked', { revoke: true }, false],
  ['stays untrusted if it was swapped for another', { earlier: 'rm -rf .git; git init -q; git config a.b c' }, false],
])('a deleted repository that comes back %s', async (_, { trusted = true, revoke, earlier }, expected) => {
  const box = sandbox({ files: { a: '0' } });
  await box.tori(['trust', '--yes'], { reject: true });
  const session = startSession(box);
  session.record({ type: 'run', at: Date.now(), trusted, unattended: false, auto: true, limits: [] });
  if (earlier) session.call(earlier);
  session.turn();
  session.call('rm -rf .git');
  session.close();
  if (revoke) await box.tori(['revoke', '--all'], { reject: true });
  await box.tori(['undo', '--yes'], { reject: true });
  const { hazards } = JSON.parse((await box.tori(['explain', '--json', 'make'])).stdout);
  expect([box.exists('.git/HEAD'), hazards.length === 0]).toEqual([true, expected]);
});
