import { expect, test, vi } from 'vitest';
import { runGit } from '../../lib/git/run.ts';
import { gitSandbox, tripwire } from './support.ts';

test('it gives the output, takes input, and ignores an inherited repository', async () => {
  const box = gitSandbox();
  vi.stubEnv('GIT_DIR', '/nowhere');
  expect(await runGit(['log', '--format=%s'], { cwd: box.project })).toBe('Start\n');
  expect(await runGit(['stripspace'], { cwd: box.project, input: 'a  \n' })).toBe('a\n');
});

test('it runs no hook and no filter, and opens no transport', async () => {
  const box = gitSandbox();
  const wire = tripwire(box);
  box.write({ '.git/hooks/reference-transaction': wire.script, '.gitattributes': '* filter=x' });
  box.git('config', 'filter.x.clean', wire.file);
  await runGit(['add', '.'], { cwd: box.project });
  await runGit(['update-ref', 'refs/a', 'HEAD'], { cwd: box.project });
  expect(wire.fired()).toBe(false);
  await expect(runGit(['fetch', '.'], { cwd: box.project })).rejects.toThrow(/git fetch failed in .*not allowed/);
});
