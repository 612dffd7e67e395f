import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listRuns } from '../../lib/runs/folders.ts';
import { advance } from '../../lib/workers/autopilot/advance.ts';
import { readAutopilot } from '../../lib/workers/autopilot/store.ts';
import { isLiving } from '../../lib/processes/owner.ts';
import { promptCommand } from '../../lib/workers/prompt.ts';
import { isActive, listWorkers } from '../../lib/workers/record.ts';
import { eventually, itemsOf, signal, workersBox } from './support.ts';

/** An agent without hooks that notes its prompt, and then waits until a file of that name appears. */
async function pilot(...flags) {
  const box = await workersBox();
  const { root } = box;
  box.write({
    '../agent': `#!/bin/bash\necho "$1" >> ${root}/prompts\nuntil [ -e "${root}/$1" ] || [ ! -d ${root} ]; do read -t 0.1 <> ${root}/idle; done; true\n`,
  });
  await box.run('mkfifo', [`${root}/idle`]);
  const run = (...args) => box.tori(['autopilot', ...args], { reject: true });
  const prompts = () => (box.exists('../prompts') ? box.read('../prompts').trim().split('\n').sort() : []);
  return { ...box, run, prompts, on: () => run('on', ...flags, `${root}/agent`) };
}

const idle = () => eventually(() => isLiving(readAutopilot().runner) || listWorkers().some(isActive)).toBe(false);

test('it keeps to its number of workers, and a killed process loses and doubles nothing', async () => {
  const box = await pilot('--workers', '2');
  await box.tori(['autopilot', 'add'], { input: '\ufeffa\r\n\r\nb\r\nc\r\n' });
  await box.on();
  await eventually(box.prompts).toEqual(['a', 'b']);
  expect((await box.json('autopilot')).prompts.map(({ state }) => state)).toEqual(['running', 'running', 'queued']);
  signal(readAutopilot().runner.pid, 'SIGKILL');
  for (const name of 'abc') box.release(name);
  await eventually(() => readAutopilot().jobs).toEqual([]);
  await idle();
  expect([box.prompts(), new Set(listWorkers().map(({ cwd }) => cwd)).size]).toEqual([['a', 'b', 'c'], 3]);
});

test('after a restart the queue goes on, and a prompt that was under way waits for a person', async () => {
  const box = await pilot('--workers', '1', '--no-worktree');
  await box.run('add', 'a', 'b');
  await box.on();
  await eventually(box.prompts).toEqual(['a']);
  const pids = [readAutopilot().runner.pid, listWorkers()[0].supervisor.pid, listRuns()[0].pid];
  for (const pid of pids) signal(pid, 'SIGKILL');
  await idle();
  box.release('b');
  await box.run();
  await eventually(() => readAutopilot().jobs).toMatchObject([
    { prompt: 'a', held: expect.stringContaining('cut short') },
  ]);
  expect(box.prompts()).toEqual(['a', 'b']);
  box.release('a');
  await box.run('retry', readAutopilot().jobs[0].id);
  await eventually(() => readAutopilot().jobs).toEqual([]);
  await idle();
  expect(box.prompts()).toEqual(['a', 'a', 'b']);
});

test('a silent worker is stopped and reported', async () => {
  const box = await pilot('--stall', '1s', '--no-worktree');
  await box.run('add', 'a');
  await box.on();
  await eventually(() => readAutopilot().jobs[0].held).toContain('stalled');
  await idle();
  expect(itemsOf('finished')).toMatchObject([{ state: 'stalled' }]);
});

test("it leaves a worker's ask to the person, and being off starts nothing", async () => {
  const box = await workersBox();
  await box.tori(['autopilot', 'add', 'one', 'two']);
  await box.tori(['autopilot', 'on', '--workers', '1', '--wait', '--no-worktree', box.agent('touch made')]);
  const { id } = await box.asked();
  await box.tori(['autopilot', 'off']);
  expect(box.exists('made')).toBe(false);
  await box.tori(['inbox', 'allow', id], { reject: true });
  await idle();
  expect([box.exists('made'), listWorkers().length]).toEqual([true, 1]);
  expect(await box.json('autopilot')).toMatchObject({ on: false, prompts: [{ prompt: 'two', state: 'queued' }] });
});

test('an agent that cannot start switches it off before the queue is spent', async () => {
  const box = await workersBox({ files: { 'demo-agent': '#!/bin/sh\necho "Not logged in"; exit 1\n' } });
  await box.tori(['autopilot', 'add', ...'abcde']);
  await box.tori(['autopilot', 'on', '--workers', '1', '--no-worktree', './demo-agent']);
  await eventually(() => readAutopilot().on).toBe(false);
  await idle();
  const { problem, prompts } = await box.json('autopilot');
  expect([problem, prompts.map(({ state }) => state).join()]).toEqual([
    expect.stringContaining('Not logged in'),
    'held,held,held,queued,queued',
  ]);
});

test('however workers end, no prompt is lost, none that acted runs again, and the limit holds', () => {
  const endings = fc.record({
    state: fc.constantFrom('finished', 'failed', 'died', 'stalled', 'running'),
    acted: fc.boolean(),
  });
  const property = fc.property(
    fc.integer({ min: 1, max: 3 }),
    fc.array(endings, { maxLength: 40 }),
    (workers, events) => {
      const jobs = [...'abcdef'].map((id) => ({ id, prompt: id, cwd: '/' }));
      const state = { on: true, plan: { workers }, jobs, failures: 0 };
      const [known, worked, finished] = [new Map(), [], []];
      let ids = 0;
      for (const event of events) {
        advance(state, { worker: (id) => known.get(id), newId: () => `${ids++}` });
        const running = state.jobs.filter(({ worker, held }) => worker && !held);
        expect(running.length).toBeLessThanOrEqual(workers);
        expect([...state.jobs.map(({ id }) => id), ...finished].sort().join('')).toBe('abcdef');
        if (!running[0]) break;
        known.set(running[0].worker, event);
        if (event.state === 'finished') finished.push(running[0].id);
        if (event.state !== 'running' && (event.state !== 'died' || event.acted)) worked.push(running[0].id);
      }
      expect(new Set(worked).size).toBe(worked.length);
    },
  );
  fc.assert(property, { seed: 1 });
});

test('a prompt is never taken for an option or a subcommand', () => {
  expect(promptCommand(['claude', '--model', 'x'], '--bare it')).toEqual([
    'claude',
    '--model',
    'x',
    '-p',
    ' --bare it',
  ]);
  expect(promptCommand(['claude'], 'update')).toEqual(['claude', '-p', ' update']);
  expect(promptCommand(['aider', '--message'], 'fix it')).toEqual(['aider', '--message', 'fix it']);
});
