import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findProject } from '../../lib/trust/project.ts';
import { openFolder } from '../../lib/trust/reader.ts';
import { scanProject } from '../../lib/trust/scan.ts';
import { TOOL_FILES } from '../../lib/trust/tool-files.ts';
import { sandbox } from '../support/sandbox.ts';

const scan = (box, patience) => scanProject(findProject(box.project), box.project, patience);

const EXAMPLES = [
  ['npm', 'packages/a/package.json', '\ufeff{"scripts": {"test": "no", "postinstall": "node x.js"}}', 'node x.js'],
  ['npm', '.npmrc', 'fund=false\r\nscript-shell = ./sh\r\n', './sh'],
  ['yarn', '.yarnrc.yml', 'yarnPath: .yarn/y.cjs', '.yarn/y.cjs'],
  ['bun', 'bunfig.toml', 'preload = ["./p.ts"]', './p.ts'],
  ['python', 'mypy.ini', '[mypy]\nplugins = p.py', 'p.py'],
  ['cargo', 'crates/a/build.rs', '', undefined],
  ['cargo', '.cargo/config.toml', '[build]\nrustc-wrapper = "./w"', '"./w"'],
  ['make', 'Makefile', 'V := $(shell ./v)', './v'],
  ['typescript', 'tsconfig.json', '{/* c */ "compilerOptions": {"plugins": [{"name": "p"},]}}', 'p'],
  ['prettier', '.prettierrc', '{"plugins": ["./p.js"]}', './p.js'],
  ['prettier', 'y/.prettierrc', 'plugins:\n  - ./p.js', undefined],
  ['eslint', 'eslint.config.mjs', '', undefined],
  ['direnv', '.envrc', '# c\n./x\n', './x'],
  ['mise', 'mise.toml', '[hooks]\nenter = "./x"', './x'],
  ['husky', '.husky/pre-commit', 'npm test\n', 'npm test'],
  [
    'vscode',
    '.vscode/tasks.json',
    '{"tasks": [{"label": "a", "command": "sh", "args": ["x"], "runOptions": {"runOn": "folderOpen"}}]}',
    'sh x',
  ],
  ['vscode', '.vscode/settings.json', '{"editor.tabSize": 2, "typescript.tsdk": "./ts"}', './ts'],
  ['devcontainer', '.devcontainer/devcontainer.json', '{"initializeCommand": ["sh", "x"]}', 'sh x'],
];

test('it names what would run, and the file that says so', () => {
  const box = sandbox({ files: Object.fromEntries(EXAMPLES.map(([, file, text]) => [file, text])) });
  const found = scan(box).map(({ by, file, runs }) => [by, file, runs]);
  expect(found.sort()).toEqual(EXAMPLES.map(([by, file, , runs]) => [by, file, runs]).sort());
});

test("it finds an agent's settings, also below the folder that it starts in", () => {
  const box = sandbox({ files: { 'app/.mcp.json': { mcpServers: { db: { command: './db' } } } } });
  expect(scan(box)).toContainEqual(expect.objectContaining({ by: 'claude', file: 'app/.mcp.json', runs: './db' }));
});

test('an ordinary project has no findings', () => {
  const files = {
    'package.json': { scripts: { test: 'x' } },
    'tsconfig.json': {},
    '.prettierrc': 'semi: false',
    Makefile: 'a:\n\tb',
    HEAD: '',
  };
  const box = sandbox({ files });
  box.git('remote', 'add', 'origin', 'https://example.invalid/x');
  box.git('config', 'core.fsmonitor', 'true');
  expect(scan(box)).toEqual([]);
});

test("from a linked worktree it sees the repository's hooks", () => {
  const box = sandbox();
  box.write({ '.git/hooks/pre-push': '#!/bin/sh\n./x\n' });
  box.git('worktree', 'add', '-q', '../linked');
  expect(scan({ project: `${box.root}/linked` })).toMatchObject([{ what: 'pre-push hook', runs: './x' }]);
});

test('it follows no link out of the folder, and says so', () => {
  const box = sandbox();
  const out = (name) => path.join(box.home, name);
  box.writeHome({
    script: '#!/bin/sh\nPRIVATE',
    config: '[core]\npager = PRIVATE',
    'code/tasks.json': { tasks: [{ command: 'PRIVATE' }] },
    'tree/.envrc': 'PRIVATE',
  });
  const links = { '.envrc': 'script', '.vscode': 'code', tree: 'tree', '.git/hooks/pre-commit': 'script' };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(out(target), path.join(box.project, name));
  box.git('config', 'include.path', '~/config');
  const findings = scan(box);
  expect(JSON.stringify(findings)).not.toContain('PRIVATE');
  expect(findings.map(({ file }) => file)).toEqual(
    expect.arrayContaining(['.envrc', '.vscode/tasks.json', '.git/hooks/pre-commit', '~/config']),
  );
});

test('what cannot be read or parsed is a finding, and hangs nothing', async () => {
  const box = sandbox({ files: { 'tsconfig.json': '{"a', 'big/package.json': '' } });
  fs.truncateSync(path.join(box.project, 'big/package.json'), 2 ** 33);
  fs.symlinkSync('.', path.join(box.project, 'loop'));
  await box.run('sh', ['-c', 'rm .git/config .git/index && mkfifo package.json .git/config .git/index'], {
    reject: true,
  });
  expect(Object.fromEntries(scan(box).map(({ file, what }) => [file, what]))).toEqual({
    '.git/config': 'is not a regular file, so it was not read',
    'package.json': 'is not a regular file',
    'tsconfig.json': 'cannot be parsed',
    'big/package.json': 'is larger than 1 MB',
  });
});

test('files made to be slow to read are refused or read at once', () => {
  const box = sandbox();
  box.write({
    'a/.git': `gitdir: ${'\n'.repeat(900_000)}x`,
    'b/.git': `gitdir: ${'x/'.repeat(400_000)}`,
    '.git/config': `[a "${'x'.repeat(400_000)}"]\n${'k\n'.repeat(19_000)}`,
    '.git/config.worktree': ' #\n'.repeat(300_000),
    '.git/rebase-merge/git-rebase-todo': '\r'.repeat(900_000),
  });
  expect(scan(box)).toMatchObject([{ file: '.git/config', what: expect.stringContaining('has a key of over') }]);
});

test('a walk that runs out of time has seen the top, and says what it left', () => {
  const box = sandbox({ files: { '.envrc': 'x', 'a/.envrc': 'y', 'b/c': '' } });
  expect(scan(box, 0)).toMatchObject([
    { file: '.envrc' },
    { by: 'unread', what: expect.stringMatching(/^2 deeper folders/) },
  ]);
});

test('no shape of data makes a finder throw', () => {
  const key = fc.constantFrom('scripts', 'tasks', 'plugins', 'hooks', 'command', 'args', 'label', 'install', 'servers');
  fc.assert(
    fc.property(fc.anything({ key, maxDepth: 3 }), (data) => {
      const folder = {
        levels: [''],
        exists: () => true,
        text: () => JSON.stringify(data),
        data: () => data,
        list: () => ['ab'],
      };
      for (const { files, find } of TOOL_FILES) {
        for (const { what, runs = '' } of find(files[0], folder))
          expect([typeof what, typeof runs]).toEqual(['string', 'string']);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('the reader gives the levels down to the start, and nothing above the top', () => {
  const box = sandbox({ files: { 'a/b/c': '' } });
  const reader = openFolder(box.project, path.join(box.project, 'a/b'));
  expect([reader.levels, reader.list('a'), reader.text('../home/.gitconfig')]).toEqual([
    ['', 'a', 'a/b'],
    ['b'],
    undefined,
  ]);
});
