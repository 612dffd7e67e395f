// The autopilot's process. It starts workers and answers nothing, and it ends when there is nothing to do.
import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../../errors.ts';
import { sessionById } from '../../journal/list.ts';
import { findProject } from '../../trust/project.ts';
import { isLiving, ownerOf } from '../../processes/owner.ts';
import { promptCommand } from '../prompt.ts';
import { readWorker } from '../record.ts';
import { newWorkerId, spawnWorker } from '../spawn.ts';
import { advance, holdUnstarted, type World } from './advance.ts';
import { type Autopilot, hasWork, type Job, type Plan, readAutopilot, updateAutopilot } from './store.ts';

const TICK_MS = 300;

const WORLD: World = {
  newId: newWorkerId,
  worker(id) {
    const worker = readWorker(id);
    // No call runs before it is in a journal.
    return worker && { ...worker, acted: worker.state === 'died' && !!(worker.session ?? sessionById(id)) };
  },
};

export async function runAutopilot(): Promise<void> {
  const isMine = await updateAutopilot((state) => !isLiving(state.runner) && (state.runner = ownerOf(process.pid)));
  const ordered = new Set<string>();
  for (let going = Boolean(isMine); going; await setTimeout(TICK_MS)) {
    const state = isDue(readAutopilot()) ? await updateAutopilot(step) : readAutopilot();
    going = state.runner?.pid === process.pid;
    for (const job of going ? state.jobs : []) {
      if (!job.worker || job.held !== undefined || !state.plan || ordered.has(job.worker)) continue;
      ordered.add(job.worker);
      if (!readWorker(job.worker)) void start(job, job.worker, state.plan);
    }
  }
}

/** It gives up its place under the same lock that a new prompt takes, so that prompt starts another process. */
function step(state: Autopilot): Autopilot {
  advance(state, WORLD);
  if (!hasWork(state)) delete state.runner;
  return state;
}

function isDue(state: Autopilot): boolean {
  return JSON.stringify(step(structuredClone(state))) !== JSON.stringify(state);
}

async function start({ prompt, cwd }: Job, id: string, plan: Plan): Promise<void> {
  try {
    const worktree = plan.worktree && findProject(cwd).gitDir !== undefined;
    const [command, queued] = [promptCommand(plan.command, prompt), { id, stallSeconds: plan.stallSeconds }];
    await spawnWorker({ ...plan, command, cwd, worktree, queued, by: 'the autopilot' });
  } catch (error) {
    if (readWorker(id)) return;
    await updateAutopilot((state) => {
      const job = state.jobs.find(({ worker }) => worker === id);
      if (job) holdUnstarted(job, state, messageOf(error));
    });
  }
}
