import path from 'node:path';
import { expect, test } from 'vitest';
import { uncovered } from '../../lib/snapshots/coverage.ts';
import { findProject } from '../../lib/trust/project.ts';
import { sandbox } from '../support/sandbox.ts';
import { setLimits, sh, startSession } from './support.ts';

const CASES = [
  ['src', 'all', undefined],
  ['missing/file', 'all', undefined],
  ['src/a.ts/x', 'all', undefined],
  ['.env', 'all', undefined],
  ['node_modules', 'all', undefined],
  ['node_modules/x/big', 'all', undefined],
  ['dist', 'all', undefined],
  ['out', 'all', undefined],
  ['.git/index', 'all', undefined],
  ['.', 'tracked', undefined],
  ['.', 'refs', undefined],
  ['shop', 'refs', undefined],
  ['var', 'untracked', undefined],
  ['.', 'ignored', 'var/app.db is larger than 1 MB'],
  ['var', 'all', 'var/app.db is larger than 1 MB'],
  ['.', 'untracked', 'build/big is larger than 1 MB'],
  ['shop', 'files', undefined],
  ['var', 'files', 'var/app.db is larger than 1 MB'],
  ['shop', 'all', 'shop/.git is a repository, with its history'],
  ['.git', 'all', '.git is a repository, with its history'],
  ['out/file', 'all', '~/file is outside the project'],
];

test('a session and tori explain agree on what is covered', () => {
  const box = sandbox({ files: { '.gitignore': 'var/\ndist/\n.env\n', 'src/a.ts': '', '.env': 'A=1' } });
  setLimits(box, { maxFileMB: 1 });
  sh(
    box,
    `git init -q shop; mkfifo src/pipe; ln -s ~ out; mkdir -p var dist build node_modules/x
    for file in var/app.db dist/big build/big node_modules/x/big; do head -c 2000000 /dev/zero > $file; done`,
  );
  const { recorder, project } = startSession(box);
  for (const ask of [(targets) => uncovered(project, targets), (targets) => recorder.uncovered(targets)]) {
    expect(CASES.map(([name, part]) => [name, part, ask([{ path: path.join(box.project, name), part }])])).toEqual(
      CASES,
    );
  }
});

test('a large tracked file matters to a reset only while it differs from what git holds', () => {
  const box = sandbox();
  setLimits(box, { maxFileMB: 1 });
  sh(box, 'head -c 2000000 /dev/zero > big; git add big; git commit -qm Big; touch -t 209901010000 .git/index');
  const ask = (part) => uncovered(findProject(box.project), [{ path: box.project, part }]);
  expect([ask('tracked'), ask('all')]).toEqual([undefined, expect.any(String)]);
  sh(box, 'echo >> big');
  expect(ask('tracked')).toBe('big is larger than 1 MB');
});

test('refs behind a link or in a reftable, and anything in the home folder, are not covered', () => {
  const box = sandbox();
  sh(box, 'mv .git/refs ../refs; ln -s ../../refs .git/refs');
  expect(uncovered(findProject(box.project), [{ path: box.project, part: 'refs' }])).toMatch(/behind a link/);
  box.write({ '.git/reftable/tables.list': '' });
  expect(uncovered(findProject(box.project), [{ path: box.project, part: 'refs' }])).toMatch(/reftable/);
  expect(uncovered(findProject(box.home), [{ path: `${box.home}/a`, part: 'all' }])).toMatch(/no snapshots of ~/);
});
