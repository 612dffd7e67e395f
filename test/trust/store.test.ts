import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findProject } from '../../lib/trust/project.ts';
import { isTrusted, listProjects, revokeProject, trustProject } from '../../lib/trust/store.ts';
import { sandbox } from '../support/sandbox.ts';

async function trustedBox(options) {
  const box = sandbox(options);
  await trustProject(findProject(box.project));
  const at = (folder) => findProject(path.resolve(box.project, folder));
  return {
    box,
    at,
    trusted: (folder = '.') => isTrusted(at(folder)),
    sh: (line) => box.run('sh', ['-c', line], { reject: true }),
  };
}

test('one answer covers subfolders, links and every real worktree', async () => {
  const { box, at, trusted, sh } = await trustedBox({ files: { 'src/a': '' } });
  await sh('git worktree add -q ../linked && git worktree add -q inside && ln -s project ../alias');
  expect(['.', 'src', '../alias/src', '../linked/src', 'inside'].map(trusted)).not.toContain(false);
  expect(at('../linked/src')).toMatchObject({
    id: `${box.project}/.git`,
    root: `${box.root}/linked`,
    main: box.project,
  });
  expect(await revokeProject(at('../linked'))).toEqual([box.project]);
  expect(['.', '../linked'].map(trusted)).toEqual([false, false]);
});

test.for([
  ['a nested clone', 'git clone -q . other', 'other'],
  ['a copy', 'cp -a . ../other', '../other'],
  ['a name that starts the same', 'git init -q ../project2', '../project2'],
  ['a .git file that points at it', 'mkdir ../x && echo "gitdir: $PWD/.git" >../x/.git', '../x'],
  ['a .git link to it', 'mkdir ../x && ln -s "$PWD/.git" ../x/.git', '../x'],
  ['a pointer in the folder above', 'mkdir ../x && echo "gitdir: project/.git" >../.git', '../x'],
  ['a copy of a worktree', 'git worktree add -q ../w && cp -a ../w ../x', '../x'],
  ["a link to a worktree's .git", 'git worktree add -q ../w && mkdir ../x && ln -s ../w/.git ../x/.git', '../x'],
  [
    'a home-made worktree',
    'mkdir -p ../x/.git && cp .git/HEAD ../x/.git && echo "$PWD/.git" >../x/.git/commondir && echo .. >../x/.git/gitdir',
    '../x',
  ],
  ['another repository at its path', 'rm -rf .git && git init -q', '.'],
  ['another repository in its .git', 'rm -rf .git/* && git init -q', '.'],
  ['its folder without the repository', 'rm -rf .git', '.'],
])('%s is not trusted', async ([, line, folder]) => {
  const { trusted, sh } = await trustedBox();
  await sh(line);
  expect(trusted(folder)).toBe(false);
});

test('everyday work keeps the trust', async () => {
  const { trusted, sh } = await trustedBox({ files: { a: '' } });
  await sh(
    'git init -q && git checkout -q --orphan new && git commit -qm new && git gc -q --prune=now && git remote add o x',
  );
  expect(trusted()).toBe(true);
});

test('a bare repository with worktrees beside it is one project', async () => {
  const { box, at, trusted, sh } = await trustedBox();
  await sh(
    'git clone -q --bare . ../hub/.bare && cd ../hub && echo "gitdir: ./.bare" >.git && git worktree add -q a && git worktree add -q b',
  );
  await trustProject(at('../hub/a'));
  expect([trusted('../hub'), trusted('../hub/b'), at('../hub/b').main]).toEqual([true, true, `${box.root}/hub`]);
});

test('submodules share the answer if they were there when it was given', async () => {
  const { at, trusted, sh } = await trustedBox();
  await sh('git clone -q . ../lib && git -c protocol.file.allow=always submodule -q add ../lib sub');
  expect(trusted('sub')).toBe(false);
  await trustProject(at('.'));
  expect([trusted('sub'), listProjects().length]).toEqual([true, 1]);
  await revokeProject(at('.'));
  expect(trusted('sub')).toBe(false);
});

test('a plain folder covers the plain folders in it, and no repository', async () => {
  const { box, at, trusted, sh } = await trustedBox({ git: false, files: { 'src/a': '', '../project2/a': '' } });
  await sh('git init -q clone');
  expect(['src', 'clone', '../project2', '..'].map(trusted)).toEqual([true, false, false, false]);
  expect(await revokeProject(at('src'))).toEqual([box.project]);
});

test.for([
  ['git init -q && git commit -q --allow-empty -m a', true],
  ['git init -q ../far && git clone -q ../far .', false],
  ['git init -q && git config core.fsmonitor ./x', false],
  ['git init -q && cp /bin/true .git/hooks/pre-commit', false],
])('a trusted plain folder after `%s`: %s', async ([line, expected]) => {
  const { at, trusted, sh } = await trustedBox({ git: false });
  await sh(line);
  expect(trusted()).toBe(expected);
  await revokeProject(at('.'));
  expect(trusted()).toBe(false);
});

test('the home folder covers nothing below it, even as a repository', async () => {
  const { box, at, trusted, sh } = await trustedBox({ homeFiles: { 'Downloads/x/a': '' } });
  for (const line of ['true', 'git init -q ~']) {
    await sh(line);
    await trustProject(at(box.home));
    expect([trusted(box.home), trusted(`${box.home}/Downloads/x`)]).toEqual([true, false]);
  }
});

test('the list tells a replaced project from a trusted one', async () => {
  const { box } = await trustedBox();
  expect(listProjects()).toMatchObject([{ path: box.project, standing: 'trusted' }]);
  fs.rmSync(`${box.project}/.git`, { recursive: true });
  expect(listProjects()).toMatchObject([{ standing: 'replaced' }]);
});
