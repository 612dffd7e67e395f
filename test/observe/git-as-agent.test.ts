import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

test.each([[['git', 'commit', '--allow-empty', '-m', 'made']], [['sh', '-c', 'git commit --allow-empty -m made']]])(
  'git can commit when it is the program that is wrapped: %j',
  async (words) => {
    const box = sandbox({ files: { 'a.txt': '' } });
    await box.tori(['trust', '--yes'], { reject: true });
    await box.tori(['wrap', '--auto', ...words], { reject: true });
    expect((await box.run('git', ['log', '-1', '--format=%s'])).stdout).toBe('made');
  },
);
