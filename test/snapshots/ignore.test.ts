import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ignoreChecker, isIgnored } from '../../lib/snapshots/ignore.ts';
import { findProject } from '../../lib/trust/project.ts';
import { sandbox } from '../support/sandbox.ts';
import { sh } from './support.ts';

const FOLDERS = ['', 'a/', 'a/b/', 'a/b/a/', '[id]/', 'é d/'];
const FILES = FOLDERS.flatMap((folder) => ['x.log', 'Y.LOG', 'c', '#n'].map((name) => folder + name));
const PATTERNS = [
  '*.log',
  'x.*',
  'a',
  'a/',
  '/a',
  'b/',
  'b/c',
  '/c',
  'c/',
  '*',
  '*/',
  '**/c',
  'a/**',
  'a/*',
  '\\#n',
  '#n',
  'c  ',
  '[xy].log',
  'é*',
];

test('it agrees with git on any mix of ignore files', () => {
  const box = sandbox();
  box.write(Object.fromEntries(FILES.map((file) => [file, ''])));
  box.git('add', 'a/x.log');
  const project = findProject(box.project);
  const sources = [
    ...FOLDERS.map((folder) => `${folder}.gitignore`),
    '.git/info/exclude',
    '../home/.config/git/ignore',
  ];
  const line = fc.tuple(fc.constantFrom('', '', '!'), fc.constantFrom(...PATTERNS), fc.constantFrom('\n', '\r\n'));
  const text = fc.array(line, { maxLength: 2 }).map((lines) => lines.flat().join(''));
  const property = fc.property(fc.tuple(...sources.map(() => text)), (texts) => {
    box.write(Object.fromEntries(sources.map((file, index) => [file, texts[index]])));
    const byGit = box.git('ls-files', '-z', '--others', '--ignored', '--exclude-standard').split('\0');
    for (const check of [(file) => isIgnored(project, file), ignoreChecker(project)]) {
      expect(FILES.filter((file) => check(`${box.project}/${file}`))).toEqual(
        FILES.filter((file) => byGit.includes(file)),
      );
    }
  });
  fc.assert(property, { seed: 5, numRuns: 80 });
});

test("it follows core.excludesFile and a nested repository's own rules, and works without git", () => {
  const box = sandbox({ files: { '.gitignore': '*.tmp\n' }, homeFiles: { mine: '\ufeff*.bak\r\n' } });
  sh(box, 'git config --global core.excludesFile "~/mine"; git init -q inner; echo "*.o" > inner/.gitignore');
  const ignored = (files) => files.filter((file) => isIgnored(findProject(box.project), `${box.project}/${file}`));
  expect(ignored(['a.bak', 'a.tmp', 'a.o', 'inner/a.tmp', 'inner/a.o'])).toEqual(['a.bak', 'a.tmp', 'inner/a.o']);
  expect(isIgnored(findProject(box.project), `${box.home}/a.tmp`)).toBe(false);
  sh(box, 'rm -rf .git');
  expect(ignored(['a.tmp', 'a.ts'])).toEqual(['a.tmp']);
});
