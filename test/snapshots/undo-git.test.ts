import fs from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { picture, sh, startSession, stateOf, undo } from './support.ts';

const FILES = { '.gitignore': 'var/\n.env\n', 'web/app.ts': 'one\n', 'run.sh': '#!/bin/sh\n' };
const WORK_IN_PROGRESS = `
  git checkout -qb topic; echo t > topic.txt; git add .; git commit -qm Topic; git tag -am v1 v1; git checkout -q main
  for n in 1 2 3; do echo $n >> run.sh; git stash -qm "saved $n"; done
  echo staged > web/app.ts; git add web; echo unstaged > web/app.ts
  echo draft > draft.md; echo later > later.md; git add -N later.md 
  mkdir -p var/tmp; echo rows > var/app.db; touch var/tmp/a.pyc; echo A=1 > .env`;
const FORGET = 'git reflog expire --expire=now --all; git gc -q --prune=now';

test.each([
  'git checkout -- .',
  'git reset -q --hard',
  'git reset -q; git stash -q && git clean -qdf',
  'git clean -qXdf',
  'git stash drop -q stash@{1}',
  `git stash clear; git branch -qD topic; git tag -d v1; git reset -q --hard; ${FORGET}`,
  'git checkout -qb fix/a; git add -A; git commit -qm Fix; git pack-refs --all',
  'git reset -q; git commit -qam Mine; git branch -qm topic other; git checkout -q --detach',
  'rm -rf .git',
  'rm -rf .git/objects .git/refs .git/HEAD .git/index',
  'rm -rf .git/objects/??',
  'rm -rf .git; git init -q; git add -A; git commit -qm Anew',
  'cd ..; rm -rf project',
])('undo takes back: %s', (damage) => {
  const box = sandbox({ files: FILES });
  sh(box, WORK_IN_PROGRESS);
  const before = stateOf(box);
  startSession(box).call(damage);
  expect(undo(box).done).not.toEqual([]);
  expect(stateOf(box)).toEqual(before);
});

test.each([
  ['packed objects and refs', 'git gc -q'],
  ['a compressed index', 'git update-index --index-version 4'],
  ['a split index', 'git update-index --split-index'],
])('undo works with %s', (_, setUp) => {
  const box = sandbox({ files: FILES });
  sh(box, `${WORK_IN_PROGRESS}; ${setUp}`);
  const before = stateOf(box);
  startSession(box).call(`git branch -qD topic; git stash drop -q; git reset -q --hard; ${FORGET}`);
  undo(box);
  expect(stateOf(box)).toEqual(before);
});

test('undo works in a SHA-256 repository, and restores a conflict with its stages', () => {
  const box = sandbox({ git: false, files: { f: '0\n' } });
  sh(
    box,
    `git init -q --object-format=sha256; git add .; git commit -qm 0; git checkout -qb b; echo b > f
    git commit -qam b; git checkout -q main; echo m > f; git commit -qam m; git merge b || true`,
  );
  const before = stateOf(box);
  startSession(box).call('git merge --abort');
  undo(box);
  expect(stateOf(box)).toEqual(before);
  expect(box.exists('.git/MERGE_HEAD')).toBe(true);
});

test('stashes dropped one by one come back in order, and so does a repository replaced over several calls', () => {
  const box = sandbox({ files: FILES });
  sh(box, WORK_IN_PROGRESS);
  const before = stateOf(box);
  const session = startSession(box);
  for (const script of ['git stash drop -q stash@{1}', 'git stash drop -q', 'git stash drop -q']) session.call(script);
  undo(box);
  expect(stateOf(box)).toEqual(before);
  session.turn();
  for (const script of ['git commit -qam x', 'rm -rf .git', 'git init -q', 'git add -A; git commit -qm y'])
    session.call(script);
  undo(box);
  expect(stateOf(box)).toEqual(before);
});

test("the person's commit, stash and staged file stay, and no remote-tracking ref moves", () => {
  const box = sandbox({ files: { a: 'a\n', b: 'b\n' } });
  startSession(box).call(
    'git checkout -qb work; echo 1 > a; git commit -qam Agent; git update-ref refs/remotes/origin/work HEAD',
  );
  sh(box, 'git commit -qm Person --allow-empty; echo s > b; git stash -q; echo mine > b; git add b');
  const refs = box.git('for-each-ref');
  expect(undo(box).left).toContain('refs/heads/work: theirs');
  expect(box.git('for-each-ref')).toBe(refs);
  expect(box.git('status', '--porcelain', '-b')).toBe('## main\nM  b\n');
});

test('a branch that the person has checked out, and a new repository that they committed to, are kept', () => {
  const box = sandbox();
  startSession(box).call('git branch new; git init -q inner');
  sh(box, 'git checkout -q new; git -C inner commit -qm Mine --allow-empty');
  expect(undo(box).left).toEqual(expect.arrayContaining(['refs/heads/new: checked-out', 'inner/.git: theirs']));
  expect(box.git('-C', 'inner', 'log', '--format=%s')).toBe('Mine\n');
});

test('in a linked worktree, undo leaves what another worktree did meanwhile', () => {
  const box = sandbox({ files: { 'a.ts': 'a\n' } });
  const linked = `${box.root}/linked`;
  sh(box, 'git worktree add -q ../linked; cd ../linked; echo staged > a.ts; git add .; echo edited > a.ts');
  const status = (): string => sh(box, 'git status --porcelain; git log --oneline; git show :a.ts; cat a.ts', linked);
  const before = status();
  startSession(box, linked).call(
    'git restore a.ts; git commit -qm Agent; cd ../project; echo m > m; git add m; git commit -qm Other',
  );
  undo(box, { cwd: linked });
  expect(status()).toBe(before);
  expect(box.git('log', '--format=%s') + box.git('status', '--porcelain')).toBe('Other\nStart\n');
});

test("a submodule's files, index and branches come back, and none of the folder's code runs", () => {
  const box = sandbox();
  sh(
    box,
    `git init -q ../lib; cd ../lib; echo 1 > f; git add f; git commit -qm 1; cd ../project
    git -c protocol.file.allow=always submodule -q add ../lib; git commit -qm Sub
    cd lib; git branch keep; echo staged > f; git add f`,
  );
  const before = [stateOf(box), stateOf(box, `${box.project}/lib`)];
  const [config, canary] = [
    ['config', 'modules/lib/config'].map((name) => `${box.project}/.git/${name}`),
    `${box.root}/ran`,
  ];
  const clean = config.map((file) => fs.readFileSync(file, 'utf8'));
  const arm = (armed) =>
    config.forEach((file, index) => {
      const traps = `[core]\nfsmonitor = touch ${canary}\nhooksPath = ${box.home}/hooks\n[filter "x"]\nclean = touch ${canary}\nsmudge = touch ${canary}\n`;
      fs.writeFileSync(file, clean[index] + (armed ? traps : ''));
    });
  const hook = `#!/bin/sh\ntouch ${canary}\n`;
  box.writeHome({
    'hooks/reference-transaction': hook,
    'hooks/post-index-change': hook,
    '.config/git/attributes': '* filter=x\n',
  });
  arm(true);
  startSession(box).call(() => {
    arm(false);
    sh(box, `cd lib; git branch -qD keep; git reset -q --hard; ${FORGET}; cd ..; rm -rf lib`);
    arm(true);
  });
  undo(box);
  expect(fs.existsSync(canary)).toBe(false);
  arm(false);
  expect([stateOf(box), stateOf(box, `${box.project}/lib`)]).toEqual(before);
});

test('taking snapshots writes nothing in the project or its .git', () => {
  const box = sandbox({ files: FILES });
  const everything = () => [picture(box.project, /^$/), sh(box, 'find . -exec ls -ldi {} +')];
  const before = everything();
  const session = startSession(box);
  session.call('true');
  session.recorder.uncovered([{ path: box.project, part: 'tracked' }]);
  expect(everything()).toEqual(before);
});

test('a lock that git holds is respected', () => {
  const box = sandbox({ files: { a: 'a\n' } });
  startSession(box).call('echo b > a; git add a');
  box.write({ '.git/index.lock': '' });
  expect(() => undo(box)).toThrow(/git holds .*index.lock/);
  fs.rmSync(`${box.project}/.git/index.lock`);
  undo(box);
  expect(box.git('status', '--porcelain')).toBe('');
});

test('a packed ref whose name leads out of the repository is never written', () => {
  const box = sandbox();
  box.write({ '.git/packed-refs': `${'a'.repeat(40)} refs/../../../home/planted\n` });
  startSession(box).call('rm .git/packed-refs; touch a');
  undo(box);
  expect([box.exists('a'), box.exists('../home/planted')]).toEqual([false, false]);
});

test('an undo of refs, or of a whole repository, can be undone', () => {
  const box = sandbox({ files: FILES });
  sh(box, WORK_IN_PROGRESS);
  const session = startSession(box);
  session.call('git stash drop -q; git branch -qD topic; git commit -qam Agent');
  const damaged = stateOf(box);
  undo(box, { snapshot: undo(box).snapshot });
  expect(stateOf(box)).toEqual(damaged);
  session.turn();
  session.call('rm -rf .git');
  undo(box, { snapshot: undo(box).snapshot });
  expect(box.exists('.git')).toBe(false);
});
