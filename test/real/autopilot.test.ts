import { expect, onTestFinished, test } from 'vitest';
import { readAutopilot } from '../../lib/workers/autopilot/store.ts';
import { isLiving } from '../../lib/processes/owner.ts';
import { listWorkers } from '../../lib/workers/record.ts';
import { eventually, itemsOf } from '../workers/support.ts';
import { bash, claudeBox } from './support/claude-run.ts';
import { CLAUDE } from './support/claude.ts';

test('Claude Code works through a queued prompt, waits in the inbox, and reads a message', async () => {
  const box = await claudeBox(() => ({ job: [bash('touch first.js'), bash('touch second.js')] }));
  onTestFinished(async () => {
    await box.tori(['workers', 'stop', '--all']);
    await eventually(() => isLiving(readAutopilot().runner)).toBe(false);
  });
  await box.tori(['autopilot', 'add', '--', '--bare [script:job]']);
  await box.tori(['autopilot', 'on', '--wait', CLAUDE, '--permission-mode', 'manual'], { reject: true });
  await eventually(() => itemsOf('ask')[0]?.what).toBe('touch first.js');
  const [{ id, cwd }] = listWorkers();
  await box.tori(['workers', 'steer', id, 'leave the second file out'], { reject: true });
  await box.tori(['inbox', 'allow', itemsOf('ask')[0].id], { reject: true });

  expect(await box.tori(['workers', 'follow', id])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('done:job'),
  });
  expect([box.exists(`${cwd}/first.js`), box.exists(`${cwd}/second.js`)]).toEqual([true, false]);
  expect(box.model.told()).toContain('leave the second file out');
  expect(itemsOf('finished')).toMatchObject([{ worker: id, state: 'finished', verdict: 'unverified' }]);
});

test('Claude Code without a prompt is a failure to start', async () => {
  const box = await claudeBox(() => ({}));
  const { exitCode, stdout, stderr } = await box.tori(['spawn', '--background', CLAUDE]);
  expect([exitCode, stdout, stderr]).toEqual([1, '', expect.stringContaining('Input must be provided')]);
});
