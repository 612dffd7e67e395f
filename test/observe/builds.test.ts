import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { BUILDS, buildFiles, runBuild } from './builds.ts';

test.for(Object.entries(BUILDS))('%s gives the same result under each watch', async ([, { needs, line }], { skip }) => {
  if (spawnSync('sh', ['-c', needs]).status !== 0) skip(`"${needs}" fails on this machine`);
  const box = sandbox({ files: buildFiles(3) });
  await box.tori(['trust', '--yes'], { reject: true });
  const { output } = await runBuild(box, line);
  expect(output).toMatch(/\d.*\n0$/s);
  for (const watch of process.platform === 'linux' ? ['exec', 'shell'] : ['shell']) {
    expect((await runBuild(box, line, watch)).output).toBe(output);
    expect((await box.json('review')).turns[0].calls.map(({ decision }) => decision)).toEqual(['allow']);
  }
});
