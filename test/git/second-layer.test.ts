import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { refuse } from '../../lib/git/request.ts';
import { findProject } from '../../lib/trust/project.ts';
import { trustProject } from '../../lib/trust/store.ts';
import { GITS, gitSandbox, openGuard, tripwire } from './support.ts';

const TOOLS = process.env.TORI_TEST_HOOK_TOOLS;
if (!TOOLS)
  console.warn('SKIPPING husky, lefthook and pre-commit: set TORI_TEST_HOOK_TOOLS (see docs/architecture.md).');

async function withRemote(folder, { trusted = true, approve = false, ...options } = {}) {
  const box = gitSandbox(folder, options);
  box.git('init', '-q', '--bare', '../origin.git');
  box.git('remote', 'add', 'origin', `file://${box.root}/origin.git`);
  if (trusted) await trustProject(findProject(box.project));
  return { box, pushed: () => box.git('ls-remote', 'origin') !== '', ...(await openGuard(box, { approve })) };
}

describe.for(GITS)('on $name', ({ folder }) => {
  const it = test.skipIf(!folder);

  it.for([true, false])('a script cannot push unasked (trusted: %s)', async (trusted) => {
    const { box, sh, pushed, asked } = await withRemote(folder, { trusted });
    box.git('config', '--global', 'alias.up', 'push origin');
    box.git('config', '--global', 'alias.ship', '!true && git push origin main');
    const pushes = [
      'push origin main',
      'push --no-verify origin main',
      '-C . -c core.hooksPath=/dev/null push origin main',
      'up main',
      'ship',
      'send-pack ../origin.git main',
    ];
    for (const push of pushes)
      expect([push, (await sh(`git ${push}`)).stderr]).toEqual([push, 'tori: Nobody agreed to this push.']);
    expect([pushed(), asked]).toEqual([false, pushes.map(() => expect.stringMatching(/^git push .*origin.* main$/))]);
    expect((await sh('git push --dry-run origin main && git stash push')).exitCode).toBe(0);
    expect(asked.length).toBe(pushes.length);
  });

  it.for([true, false])('an approved push is asked about once (trusted: %s)', async (trusted) => {
    const { sh, pushed, asked } = await withRemote(folder, { trusted, approve: true });
    await sh('git push origin main');
    expect([pushed(), asked]).toEqual([true, ['git push origin main']]);
  });

  it('a push that the gate let through goes out once, and no other goes with it', async () => {
    const { box, guard, hazards, sh, shWithoutShim, pushed, asked } = await withRemote(folder, { trusted: false });
    await hazards('git push origin "$BRANCH"; ./release.sh');
    await sh('git push origin main');
    guard.letThrough('call');
    await sh('git push origin +main; git push -f origin main');
    expect([pushed(), asked.length]).toEqual([false, 3]);
    await sh('git push origin main');
    expect([pushed(), asked.length]).toEqual([true, 3]);
    await sh('git push origin main:again');
    expect(asked.length).toBe(4);

    guard.letThrough('call');
    await hazards('./release.sh', box.project, 'after a refusal');
    await sh('git push origin main');
    expect(asked.length).toBe(5);

    await hazards('/usr/bin/git push origin main:side', box.project, 'by path');
    guard.letThrough('by path');
    expect((await shWithoutShim('git push origin main:side')).exitCode).toBe(0);
  });

  it('the hook tells a forced push and a deletion from a plain push', async () => {
    const { box, shWithoutShim, asked } = await withRemote(folder, { trusted: false });
    box.git('push', '-q', 'origin', 'main', 'main:side');
    await shWithoutShim('git commit --allow-empty -m a; git push origin main; git push origin :side');
    await shWithoutShim('git checkout -q --orphan new; git commit --allow-empty -m b; git push -f origin new:main');
    expect(asked).toEqual(['git push origin main', 'git push origin :side', 'git push origin +main']);
  });

  it('the hooks stop a git that bypasses the shim', async () => {
    // An old git has no way to add a hook beside a trusted repository's own.
    const { box, shWithoutShim, pushed } = await withRemote(folder, { trusted: folder !== '/usr/bin' });
    expect([(await shWithoutShim('git push origin main')).stderr, pushed()]).toEqual([
      expect.stringContaining('Nobody agreed'),
      false,
    ]);
    box.write({ '.env': 'A=1' });
    expect((await shWithoutShim('git add .env && git commit --no-verify -m x')).stderr).toContain('secret file: .env');
  });

  it.for([true, false])('a commit may not add a secret file (trusted: %s)', async (trusted) => {
    const { box, sh, refused } = await withRemote(folder, { trusted, files: { 'old.pem': 'one' } });
    box.write({ 'clé/.env': 'A=1', '.env.example': 'A=', 'old.pem': 'two' });
    for (const commit of ['git add -N . && git commit -am x', 'git add . && cd clé && git commit --no-verify -m x']) {
      expect((await sh(commit)).stderr).toMatch(/^tori: This commit adds a secret file: clé\/\.env\. /);
    }
    expect(refused).toHaveLength(2);
    expect((await sh('git rm -q --cached clé/.env && git commit -qm x')).exitCode).toBe(0);
    box.write({ '.npmrc': '//example.invalid/:_authToken=abc' });
    expect((await sh('git add .npmrc && git commit -m x')).stderr).toContain('secret file: .npmrc');
    box.git('reset', '-q');
    expect((await sh('git mv old.pem new.pem && git commit -qm moved')).exitCode).toBe(0);
  });

  it('a secret file that is in the history already can be merged, picked and rebased', async () => {
    const { box, sh } = await withRemote(folder, { trusted: false });
    const history =
      'git checkout -qb side && echo a >.env && git add . && git commit -qm env && git checkout -q main && git commit -q --allow-empty -m main';
    await box.run('sh', ['-c', history], { reject: true });
    for (const line of [
      'git merge --no-edit side',
      'git merge --no-commit side && git commit -m m',
      'git cherry-pick side',
      'git merge side~0 --no-edit && git rebase -f HEAD~1',
    ]) {
      expect(await sh(`git checkout -q --detach main && ${line}`)).toMatchObject({ exitCode: 0 });
    }
  });

  it.for([
    ['husky', 'husky && echo "$WIRE" >.husky/pre-commit'],
    [
      'lefthook',
      `printf 'pre-commit:\\n  commands:\\n    a:\\n      run: %s\\n' "$WIRE" >lefthook.yml && lefthook install`,
    ],
    [
      'pre-commit',
      `echo "repos: [{repo: local, hooks: [{id: a, name: a, entry: $WIRE, language: system}]}]" >.pre-commit-config.yaml && pre-commit install`,
    ],
  ])('%s installs and runs in a trusted project', async ([, install], { skip }) => {
    skip(!TOOLS);
    const { box, sh, pushed } = await withRemote(folder, { path: [`${TOOLS}/node_modules/.bin`, `${TOOLS}/bin`] });
    const wire = tripwire(box);
    expect(await sh(`WIRE=${wire.file}; ${install} && git add . && git commit -m hooks`)).toMatchObject({
      exitCode: 0,
    });
    expect(wire.fired()).toBe(true);
    await sh('git push origin main');
    expect(pushed()).toBe(false);
  });

  it('git-lfs installs and uploads in a trusted project', async () => {
    const { sh } = await withRemote(folder, { approve: true });
    const work =
      "git lfs install --local && git lfs track '*.bin' && echo big >a.bin && git add . && git commit -m lfs && git push origin main";
    expect(await sh(work)).toMatchObject({ exitCode: 0 });
    expect((await sh('find ../origin.git/lfs/objects -type f | xargs cat')).stdout).toBe('big');
  });
});

test('nothing is written into the repository', async () => {
  const box = gitSandbox();
  const listing = () =>
    fs
      .readdirSync(box.project, { recursive: true })
      .map((file) => [file, fs.statSync(path.join(box.project, file)).mtimeMs]);
  const before = listing();
  const { sh, hazards } = await openGuard(box);
  await hazards('git log');
  await sh('git log; git commit -h; git push');
  expect(listing()).toEqual(before);
});

test.for([true, false])(
  "a test suite's throwaway repositories may commit and push among themselves (tori in reach: %s)",
  async (inReach) => {
    const { box, sh, asked, hangUp } = await withRemote();
    vi.stubEnv('TMPDIR', box.temp);
    if (!inReach) hangUp();
    const suite =
      'git init -q --bare far.git && git clone -q far.git near && cd near && echo a >.env && git add . && git commit -qm a && git push -q';
    expect([(await sh(suite, box.temp)).exitCode, asked]).toEqual([0, []]);
    expect((await sh(`git -C near push ${box.root}/origin.git main`, box.temp)).stderr).toContain(
      inReach ? 'Nobody agreed' : 'could not be put',
    );
  },
);

test('where tori cannot be reached, git works, and only a push that passed the gate goes out', async () => {
  const { box, sh, hangUp, hazards, pushed } = await withRemote(undefined, { trusted: false });
  hangUp();
  box.write({ a: 'a', '.env': 'A=1' });
  expect((await sh('git status && git add a && git commit -m a')).exitCode).toBe(0);
  expect((await sh('git add .env && git commit -m b')).stderr).toContain('secret file: .env');
  expect([(await sh('git push origin main')).stderr, pushed()]).toEqual([
    expect.stringContaining('could not be put to the person'),
    false,
  ]);
  await hazards('git push origin main');
  await sh('git push origin main');
  expect(pushed()).toBe(true);
});

test("the gate's refusal names tori once", () => {
  expect(refuse('tori: The person said no.')).toBe('no:The person said no.');
});
