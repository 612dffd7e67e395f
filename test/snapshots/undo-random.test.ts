import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { sh, startSession, stateOf, undo } from './support.ts';

const COMMANDS = [
  ...['a', 'b', 'd/c'].flatMap((file) => [
    `mkdir -p d; date +%N$RANDOM >> ${file}`,
    `git add ${file}`,
    `git rm -qf ${file}`,
  ]),
  ...['x', 'x/y', 'main'].flatMap((name) => [
    `git checkout -qB ${name}`,
    `git branch -qD ${name}`,
    `git merge -q ${name}`,
  ]),
  ...['git stash -qu', 'git stash -q', 'git stash pop -q', 'git stash drop -q', 'git commit -qam Work', 'git tag -f t'],
  ...[
    'git reset -q --hard HEAD~',
    'git reset -q',
    'git clean -qdf',
    'git rebase -q main',
    'chmod +x a',
    'git pack-refs --all',
  ],
  'git reflog expire --expire=now HEAD; git gc -q --prune=now',
];

test('any run of git commands is taken back', () => {
  const script = fc
    .array(fc.constantFrom(...COMMANDS), { minLength: 3, maxLength: 8 })
    .map((list) => `set +e; ${list.join('; ')}; true`);
  const property = fc.property(script, fc.array(script, { minLength: 1, maxLength: 3 }), (setUp, calls) => {
    const box = sandbox({ files: { a: 'a\n', b: 'b\n' } });
    sh(box, `echo 2 >> a; git commit -qam Second; ${setUp}`);
    const before = stateOf(box);
    const session = startSession(box);
    for (const call of calls) session.call(call);
    session.close();
    expect(undo(box).left).toEqual([]);
    expect(stateOf(box)).toEqual(before);
  });
  fc.assert(property, { seed: 11, numRuns: 25, endOnFailure: true });
});
