import { expect, test } from 'vitest';
import { forge } from './forge.ts';

const FORK = '../forge/stranger/app.git';
const COMMIT = 'git commit -q --allow-empty -m "Look at pull/7/head"';

test.each([
  'git fetch origin pull/7/head:pr; git fetch; git worktree add ../tree pr',
  `git fetch origin refs/pull/7/head:pr; git fetch; git worktree add -b mine ../tree pr; cd ../tree; ${COMMIT}`,
  `git fetch origin pull/7/head:pr; git fetch; ${COMMIT}; git checkout pr; git rebase main`,
  'git fetch origin pull/7/head:pr; git fetch; git branch -m pr review; git checkout review',
  'git fetch origin pull/7/head; git worktree add --detach ../tree FETCH_HEAD',
  'git fetch origin pull/7/head; git worktree add --detach ../tree FETCH_HEAD; git fetch',
  'git fetch origin pull/7/head; git worktree add -b review ../tree FETCH_HEAD; git fetch',
  'git fetch origin pull/7/head; git checkout FETCH_HEAD; git fetch',
  'git checkout -b review; git pull origin pull/7/head; git fetch',
  'git config --add remote.origin.fetch "+refs/pull/*/head:refs/remotes/origin/review/*"; git fetch; git checkout review/7',
  'git fetch origin pull/7/head:refs/remotes/origin/pr/7; git fetch; git checkout origin/pr/7',
  `git checkout -b stranger-fix; git pull ${FORK} fix; git fetch`,
  `git remote add stranger ${FORK}; git fetch stranger; git fetch origin; git worktree add ../tree fix`,
  'git checkout -b review; git config branch.review.merge refs/merge-requests/7/head',
])('a fork: %s', async (script) => {
  const box = await forge();
  await box.sh(script);
  expect(await box.trace()).toMatch(/^its? /);
});

test.each([
  COMMIT,
  `git worktree add ../tree feature; cd ../tree; ${COMMIT}`,
  `${COMMIT}; git worktree add --detach ../tree; git reset --hard HEAD~`,
  `git fetch origin pull/7/head:pr; ${COMMIT}`,
  `git fetch origin pull/8/head:pr; git checkout pr; ${COMMIT}`,
  `git fetch origin pull/7/head:pr; git merge pr; git push origin main; ${COMMIT}`,
  `git pull origin pull/7/head; git reset --hard origin/main; ${COMMIT}`,
  `export GIT_COMMITTER_DATE='2090-01-01 12:00'; git pull origin pull/7/head; git reset --hard origin/main; ${COMMIT}`,
  `git remote add mine ${FORK}; git checkout -b work; ${COMMIT}; git push -u mine work; git fetch mine`,
  `git remote add mine ${FORK}; git config remote.pushDefault mine; git fetch mine; git checkout fix`,
  'git branch -rd origin/feature; git config remote.origin.fetch +refs/heads/main:refs/remotes/origin/main; git fetch origin feature; git checkout FETCH_HEAD',
  `git remote remove origin; ${COMMIT}`,
  'git checkout --orphan fresh',
  'rm -rf .git; git init',
])('not a fork: %s', async (script) => {
  const box = await forge();
  await box.sh(script);
  expect(await box.trace()).toBeUndefined();
});
