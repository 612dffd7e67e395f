// One step of the queue, as a pure function. A prompt runs again by itself only if its agent never did anything.
import type { Worker } from '../record.ts';
import type { Autopilot, Job } from './store.ts';

const MOST_FAILURES = 3;

export interface World {
  worker(id: string): (Pick<Worker, 'state' | 'end'> & { acted: boolean }) | undefined;
  newId(): string;
}

/** Settles the jobs whose worker has ended, and gives free places to the oldest that wait. Changes `state` in place. */
export function advance(state: Autopilot, world: World): void {
  state.jobs = state.jobs.filter((job) => !job.worker || job.held !== undefined || !isDone(job, state, world));
  const open = state.jobs.filter(({ held }) => held === undefined);
  const free = state.on ? (state.plan?.workers ?? 0) - open.filter(({ worker }) => worker).length : 0;
  for (const job of open.filter(({ worker }) => !worker).slice(0, Math.max(0, free))) job.worker = world.newId();
}

/** A missing agent or login would fail every prompt in turn, so the autopilot stops after a few. */
export function holdUnstarted(job: Job, state: Autopilot, problem: string): void {
  job.held = `It did not start: ${problem}`;
  if (++state.failures < MOST_FAILURES) return;
  state.on = false;
  state.problem = `${MOST_FAILURES} workers in a row did not start. The last: ${problem}`;
}

function isDone(job: Job, state: Autopilot, world: World): boolean {
  const worker = world.worker(job.worker ?? '');
  if (!worker || worker.state === 'starting' || worker.state === 'running') return false;
  if (worker.state === 'finished') state.failures = 0;
  else if (worker.state === 'unstarted') holdUnstarted(job, state, worker.end?.problem ?? '');
  else if (worker.state === 'died' && !worker.acted && (job.lost = (job.lost ?? 0) + 1) < MOST_FAILURES)
    delete job.worker;
  else job.held = worker.state === 'failed' ? `It failed with exit ${worker.end?.code}.` : HELD[worker.state];
  return worker.state === 'finished';
}

const HELD = {
  stopped: 'It was stopped.',
  stalled: 'It stalled, and was stopped.',
  died: 'It was cut short by a kill or a restart.',
};
