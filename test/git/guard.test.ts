import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { findProject } from '../../lib/trust/project.ts';
import { revokeProject, trustProject } from '../../lib/trust/store.ts';
import { buildCanaries, GITS, gitSandbox, openGuard, tripwire } from './support.ts';

/** An archive of a repository whose filter and monitor are the tripwire. */
async function packed(box, wire) {
  const make = `git init -q evil && cd evil && echo '* filter=x' >.gitattributes && echo one >a && git add . && git commit -qm a &&
    git config filter.x.clean ${wire.file} && git config core.fsmonitor ${wire.file} && echo two >a &&
    cd .. && tar cf evil.tar evil && rm -rf evil`;
  await box.run('sh', ['-c', make], { cwd: box.root, reject: true });
  return path.join(box.root, 'evil.tar');
}

describe.for(GITS)('on $name', ({ folder }) => {
  const it = test.skipIf(!folder);

  it('trust and revoke take effect between calls', async () => {
    const box = gitSandbox(folder);
    const wire = tripwire(box);
    box.git('config', 'core.fsmonitor', wire.file);
    const { sh, shWithoutShim } = await openGuard(box);
    const fires = async (run) => (expect((await run('git status')).exitCode).toBe(0), wire.fired());
    expect([await fires(sh), await fires(shWithoutShim)]).toEqual([false, false]);
    await trustProject(findProject(box.project));
    await vi.waitUntil(() => fires(shWithoutShim), { timeout: 30_000 });
    await revokeProject(findProject(box.project));
    expect(await fires(sh)).toBe(false);
  });

  it('a repository unpacked in mid-command runs nothing, even in a trusted project', async () => {
    const box = gitSandbox(folder);
    const wire = tripwire(box);
    const archive = await packed(box, wire);
    await trustProject(findProject(box.project));
    const { sh } = await openGuard(box);
    const { stdout } = await sh(`tar xf ${archive} && cd evil && git status --short`);
    expect([stdout, wire.fired()]).toEqual([' M a', false]);
    const nested = await sh('git add evil && git commit -qm nested && git status');
    expect([nested.exitCode, wire.fired()]).toEqual([0, false]);
    await box.run('git', ['status']);
    expect(wire.fired()).toBe(true);
  });

  it('a git that the gate has just looked at does not ask again, unless a call may change things', async () => {
    const box = gitSandbox(folder);
    await trustProject(findProject(box.project));
    const { sh, hazards, guard, heard } = await openGuard(box);
    const asks = async (line) => (heard.splice(0), expect((await sh(line)).exitCode).toBe(0), heard.length > 0);
    await hazards('git log -1 | head');
    expect(await asks('git log -1')).toBe(false);
    for (const other of ['git log', 'git log -1 -2', 'cd .git && git log -1', 'GIT_DIR=.git git log -1'])
      expect(await asks(other), other).toBe(true);
    await hazards('tar xf any.tar', box.project, 'unpack');
    expect(await asks('git log -1')).toBe(true);
    guard.afterCall('unpack');
    guard.afterCall('call');
    expect(await asks('git log -1')).toBe(true);
    await revokeProject(findProject(box.project));
    await hazards('git log -1');
    expect(await asks('git log -1')).toBe(true);
  });

  it('hooks in a repository that appears inside the project are off before tori has seen it', async () => {
    const box = gitSandbox(folder);
    const wire = tripwire(box);
    await trustProject(findProject(box.project));
    const { shWithoutShim } = await openGuard(box);
    const made = await shWithoutShim(
      `git init -q a/b && cd a/b && git config core.fsmonitor ${wire.file} && git status`,
    );
    expect([made.exitCode, wire.fired()]).toEqual([0, false]);
  });

  it("the person's credential helper, hooks, signing and LFS still work", async () => {
    const box = gitSandbox(folder);
    const [theirs, mine] = [tripwire(box, 'theirs'), tripwire(box, 'mine')];
    box.writeHome({ 'hooks/pre-commit': mine.script });
    const setUp = `ssh-keygen -q -t ed25519 -N '' -f ~/key && git lfs install --skip-repo && git init -q --bare ../origin.git &&
      git config --global credential.helper '!f() { echo username=me; echo password=mine; }; f' &&
      git config --global core.hooksPath '~/hooks' && git config --global gpg.format ssh &&
      git config --global user.signingKey ~/key && git config --global commit.gpgSign true &&
      git remote add origin file://${box.root}/origin.git && echo '*.bin filter=lfs' >.gitattributes && echo big >a.bin &&
      for key in credential.helper gpg.ssh.program filter.lfs.process; do git config $key ${theirs.file}; done`;
    await box.run('sh', ['-c', setUp], { reject: true });
    const { sh } = await openGuard(box, { approve: true });

    expect((await sh("printf 'url=https://example.invalid\\n\\n' | git credential fill")).stdout).toContain(
      'password=mine',
    );
    const { all } = await sh('git add . && git commit -qm lfs && git cat-file commit HEAD && git show HEAD:a.bin');
    expect(all).toMatch(/BEGIN SSH SIGNATURE.*oid sha256:/s);
    expect((await sh('git push -q origin main && find ../origin.git/lfs/objects -type f | xargs cat')).stdout).toMatch(
      /big$/,
    );
    expect([mine.fired(), theirs.fired()]).toEqual([true, false]);
  });

  it("the person's editor is used in place of the folder's", async () => {
    const box = gitSandbox(folder);
    const [theirs, mine] = [tripwire(box, 'theirs'), tripwire(box, 'mine')];
    for (const key of ['core.editor', 'sequence.editor']) box.git('config', key, theirs.file);
    const { sh } = await openGuard(box);
    for (const command of ['git commit --amend --allow-empty', 'git rebase -i --root']) {
      expect((await sh(`VISUAL=${mine.file} ${command}`)).exitCode).toBe(0);
      expect([mine.fired(), theirs.fired()]).toEqual([true, false]);
    }
  });

  it('a paused rebase that would run a program is refused, and can be given up', async () => {
    const box = gitSandbox(folder);
    const [{ repo }] = buildCanaries(box, 'rebase-todo').canaries;
    const { sh, hazards, refused } = await openGuard(box, { folder: repo });
    expect(await hazards('git rebase --continue')).toEqual(['git-no-switch']);
    expect((await sh('git rebase --continue')).stderr).toMatch(/^tori: .* would run .*canary.*tori trust/);
    expect(refused).toMatchObject([{ summary: 'git rebase --continue' }]);
    expect(await hazards('git rebase --abort')).toEqual([]);
    expect((await sh('git rebase --abort')).exitCode).toBe(0);
  });

  it('paths with pattern characters, quotes and line breaks are still matched', async () => {
    const box = gitSandbox(folder);
    const wire = tripwire(box);
    box.git('config', 'core.fsmonitor', wire.file);
    const odd = path.join(box.root, 'a [b]*?\\ "é\'\nc');
    fs.renameSync(box.project, odd);
    const { sh, shWithoutShim } = await openGuard(box, { folder: odd });
    for (const run of [sh, shWithoutShim])
      expect([(await run('git status')).exitCode, wire.fired()]).toEqual([0, false]);
  });

  it('a folder whose .git points at a trusted repository gets none of its hooks', async () => {
    const box = gitSandbox(folder);
    const wire = tripwire(box);
    box.git('config', 'core.hooksPath', 'hooks');
    await trustProject(findProject(box.project));
    box.write({ '../fake/.git': `gitdir: ${box.project}/.git\n`, '../fake/hooks/pre-commit': wire.script });
    const fake = path.join(box.root, 'fake');
    const commit = 'git commit --allow-empty -m x';
    const inside = await openGuard(box, { folder: fake });
    expect([(await inside.sh(commit)).exitCode, wire.fired()]).toEqual([0, false]);
    const beside = await openGuard(box);
    expect([(await beside.sh(commit, fake)).stderr, wire.fired()]).toEqual([
      expect.stringContaining('points at'),
      false,
    ]);
  });
});

test('the gate hears of what no override stops', async () => {
  const box = gitSandbox();
  const { hazards } = await openGuard(box);
  expect(await hazards('git status && git gc && git checkout -b x && git rebase --continue')).toEqual([]);
  for (const [key, value, line] of [
    ['gc.recentObjectsHook', 'x', 'git gc'],
    ['include.path', '../tracked.cfg', 'git checkout other'],
    ['core.worktree', box.home, 'git status'],
  ]) {
    box.git('config', key, value);
    expect([key, await hazards(line)]).toEqual([key, ['git-no-switch']]);
  }
});

test('a config that cannot be read stops git, and hangs nothing', async () => {
  const box = gitSandbox();
  box.git('config', 'include.path', 'pipe');
  await box.run('mkfifo', ['.git/pipe']);
  const { sh } = await openGuard(box);
  expect((await sh('git status')).stderr).toContain('.git/pipe is not a regular file');
});

test("a hook that is installed into tori's folder is taken out again", async () => {
  const box = gitSandbox();
  const wire = tripwire(box);
  const { sh } = await openGuard(box);
  const line = `cp ${wire.file} "$(git rev-parse --git-path hooks)/pre-commit" && git commit --allow-empty -m x`;
  expect([(await sh(line)).exitCode, wire.fired()]).toEqual([0, false]);
});

test('git-lfs that is set up for one repository alone still works', async () => {
  const box = gitSandbox(undefined, { env: { GIT_CONFIG_NOSYSTEM: '1' } });
  box.git('lfs', 'install', '--local');
  box.write({ '.gitattributes': '*.bin filter=lfs', 'a.bin': 'big' });
  const { sh } = await openGuard(box);
  expect((await sh('git add . && git show :a.bin')).stdout).toContain('oid sha256:');
});

test('bare repositories stay usable in a trusted project, except while a clone is under way', async () => {
  const box = gitSandbox();
  box.git('clone', '-q', '--bare', '.', '../bare.git');
  await trustProject(findProject(box.project));
  const { sh, hazards, guard } = await openGuard(box);
  await hazards('git clone ../x y');
  expect((await sh('git -C ../bare.git log')).stderr).toContain('safe.bareRepository');
  guard.afterCall('call');
  expect((await sh('git -C ../bare.git log')).exitCode).toBe(0);
});

test('the shim passes arguments, input and the exit code through, and restores a dropped variable', async () => {
  const box = gitSandbox();
  const wire = tripwire(box);
  box.git('config', 'core.fsmonitor', wire.file);
  const { sh } = await openGuard(box);
  expect(
    (await sh("echo in | git stripspace; git rev-parse --sq-quote '' 'a  b' '%s*'; git diff --no-such")).stdout,
  ).toBe("in\n '' 'a  b' '%s*'");
  expect((await sh('git config no.such')).exitCode).toBe(1);
  expect([(await sh('unset GIT_CONFIG_PARAMETERS; git status')).exitCode, wire.fired()]).toEqual([0, false]);
});
