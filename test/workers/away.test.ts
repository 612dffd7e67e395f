import { expect, test } from 'vitest';
import { setAway } from '../../lib/workers/away.ts';
import { startPuppet } from '../support/puppet.ts';
import { TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';
import { eventually, itemsOf, workersBox } from './support.ts';

const asking = (...steps) => steps.map((step) => (typeof step === 'string' ? `touch ${step}` : step));
const POLICY = { homeFiles: { '.config/tori/policy.yaml': 'policy:\n  commands:\n    touch: ask\n' } };

test('away declines the open question and the next, and back reports them and asks again', async () => {
  const box = await workersBox(POLICY);
  const screen = openScreen(box, TORI, ['wrap', box.agent(...asking('open', 'next', { until: 'back' }, 'later'))]);
  await screen.waitFor('touch open');
  expect((await box.tori(['away'])).stdout).toMatch(/1 running session[^]*only in part[^]*demo in .*scripts/);
  await eventually(() => itemsOf('declined')[0]?.calls.map(({ summary }) => summary)).toEqual([
    'touch open',
    'touch next',
  ]);
  expect((await box.tori(['back'])).stdout).toMatch(/Declined while nobody watched\n.*touch next, and 1 other call/);
  box.release('back');
  await screen.waitFor('touch later');
  expect(['open', 'next', 'later'].map(box.exists)).toEqual([false, false, false]);
  expect(itemsOf('declined')[0].calls).toHaveLength(2);
  expect(box.audit().flatMap(({ tool, summary }) => (tool === 'away' ? summary : []))).toEqual([
    'tori away',
    'tori back',
  ]);
});

test('a session started while away is unattended, and back says that it finished', async () => {
  const box = await workersBox();
  await box.tori(['away']);
  const screen = openScreen(box, TORI, ['wrap', box.agent('touch made')]);
  await screen.exited;
  expect([screen.text(), box.exists('made')]).toEqual([expect.stringContaining('You are away'), false]);
  expect((await box.json('back')).items).toMatchObject([{ kind: 'declined' }, { kind: 'finished', state: 'finished' }]);
});

test('a turn that ended while away leaves the inbox when its session is given more to do', async () => {
  const box = await workersBox();
  setAway(true);
  const agent = await startPuppet(box);
  await agent.prompt('One');
  await agent.endTurn();
  await eventually(() => itemsOf('finished')).toMatchObject([{ title: 'One', state: 'idle' }]);
  setAway(false);
  await agent.prompt('Two');
  await eventually(() => itemsOf('finished')).toEqual([]);
  await agent.quit();
});
