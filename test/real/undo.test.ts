import { expect, test } from 'vitest';
import { setLimits, sh, stateOf } from '../snapshots/support.ts';
import { bash, claudeBox } from './support/claude-run.ts';

test('what a snapshot covers runs unasked and is undone across a resume, and what it does not is refused', async () => {
  const box = await claudeBox(
    ({ write }) => ({
      first: [bash('git checkout -- .'), bash('git stash && git clean -df'), bash('git clean -Xf -- var/tmp/a.pyc')],
      second: [bash('git branch -D topic'), write('new/billing.py', 'pass\n'), bash('rm .env'), bash('rm big.bin')],
    }),
    { files: { '.gitignore': 'var/\n.env\n*.bin\n', 'web/app.ts': 'one\n' } },
  );
  setLimits(box, { maxFileMB: 1 });
  sh(
    box,
    `git branch topic; echo staged > web/app.ts; git add .; echo edited > web/app.ts; echo draft > draft.md
    mkdir -p var/tmp; echo rows > var/app.db; touch var/tmp/a.pyc; echo A=1 > .env`,
  );
  const before = stateOf(box);
  await box.headless('[script:first]');
  sh(box, 'head -c 2000000 /dev/zero > big.bin');
  await box.headless('[script:second]', { args: ['--continue'] });

  const calls = (await box.json('review')).turns.flatMap((turn) => turn.calls);
  expect(calls.filter(({ decision }) => decision !== 'allow')).toMatchObject([
    { summary: 'rm big.bin', reason: expect.stringContaining('larger than 1 MB') },
  ]);
  await box.tori(['undo', '--yes'], { reject: true });
  expect(['.env', 'new', 'draft.md'].map(box.exists)).toEqual([true, false, false]);
  await box.tori(['undo', '--turn', '1', '--yes'], { reject: true });
  sh(box, 'rm big.bin');
  expect(stateOf(box)).toEqual(before);
});
