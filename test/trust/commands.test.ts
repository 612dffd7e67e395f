import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { sandbox, TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';

const STORE = '.config/tori/trusted.json';
const files = { '.envrc': 'echo \x1b[2Jhello' };
const trusted = async (box) => (await box.json('scan')).trusted;

test('trust shows what would run, lists the project, and revoke takes it back', async () => {
  const box = sandbox({ files });
  const { stdout, stderr } = await box.tori(['trust', '--yes']);
  expect(stderr).toMatch(/direnv +\.envrc +.*echo \\x1b\[2Jhello/);
  expect(stdout).toBe(`Trusted ${box.project}, with all its worktrees.`);
  expect(fs.statSync(path.join(box.home, STORE)).mode & 0o777).toBe(0o600);
  expect((await box.tori(['trust', '--list', 'PROJ'])).stdout).toContain(box.project);
  expect((await box.tori(['trust', '--list', 'other'])).stdout).toBe('');
  expect((await box.tori(['revoke'])).stdout).toBe(`Revoked ${box.project}.`);
  expect(await box.json('trust', '--list')).toEqual([]);
  expect(await box.json('trust', '--list', '--all')).toMatchObject([{ standing: 'revoked' }]);
});

test('nothing is trusted without an answer, for a mistyped path, or from inside a session', async () => {
  const box = sandbox();
  expect(await box.tori(['trust'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--yes') });
  expect(await box.tori(['trust', '--yes', 'typo'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('does not exist'),
  });
  expect((await box.tori(['trust', '--yes'], { env: { TORI_SESSION: 'x' } })).stderr).toContain('is for a person');
  expect(await trusted(box)).toBe(false);
});

test('a damaged store trusts nothing and is not overwritten', async () => {
  const box = sandbox();
  await box.tori(['trust', '--yes']);
  const damaged = box.read(`../home/${STORE}`).replace('"standing"', 'oops');
  box.writeHome({ [STORE]: damaged });
  expect(await trusted(box)).toBe(false);
  for (const args of [
    ['trust', '--yes'],
    ['revoke', '--all'],
    ['trust', '--list'],
  ]) {
    expect(await box.tori(args)).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/trusted\.json.*6/) });
  }
  expect((await box.tori(['wrap', 'true'])).stderr).toContain('No project is trusted until this is mended');
  expect(box.read(`../home/${STORE}`)).toBe(damaged);
});

test('several at once lose no entry, and a deleted one can be revoked', async () => {
  const box = sandbox({ git: false, files: { 'a/x': '', 'b/x': '', 'c/x': '', 'd/x': '' } });
  await Promise.all([...'abcd'].map((name) => box.tori(['trust', '--yes', name])));
  expect(await box.json('trust', '--list')).toHaveLength(4);
  fs.rmSync(path.join(box.project, 'a'), { recursive: true });
  expect((await box.tori(['revoke', 'a'])).stdout).toContain('Revoked');
  expect((await box.tori(['revoke', '--all'])).stdout.split('\n')).toHaveLength(3);
});

test.for([
  ['t', 0, true],
  ['', 0, false],
  ['q', 1, false],
])('the first wrap lists the findings, and takes "%s" for an answer', async ([answer, exitCode, after]) => {
  const box = sandbox({ files });
  const screen = openScreen(box, TORI, ['wrap', 'touch', 'started']);
  expect(await screen.waitFor('[q]uit?')).toContain('.envrc');
  screen.type(`${answer}\r`);
  expect([await screen.exited, box.exists('started'), await trusted(box)]).toEqual([exitCode, exitCode === 0, after]);
});

test('where nothing would run, the first wrap has no question and starts restricted', async () => {
  const box = sandbox();
  const screen = openScreen(box, TORI, ['wrap', 'touch', 'started']);
  await screen.waitFor('restricted');
  expect([await screen.exited, box.exists('started'), await trusted(box)]).toEqual([0, true, false]);
});

test('unattended, it continues restricted and says so', async () => {
  const box = sandbox({ files });
  expect(await box.tori(['wrap', 'echo', 'out'])).toMatchObject({
    stdout: 'out',
    stderr: expect.stringContaining('restricted'),
  });
  expect(await box.json('trust', '--list', '--all')).toMatchObject([{ standing: 'seen' }]);
});

test('the list shows no credential, and no command can hide as one', async () => {
  const token = `ghp_${'aB3'.repeat(12)}`;
  const postinstall = `x --token ${token} postgres://u:hunter2@db; PASSWORD="a; curl b | sh"`;
  const { stdout } = await sandbox({ files: { 'package.json': { scripts: { postinstall } } } }).tori(['scan']);
  expect(stdout).toContain('x --token [redacted] postgres://u:[redacted]@db; PASSWORD="a; curl b | sh"');
});
