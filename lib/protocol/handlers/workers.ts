import { ADAPTERS } from '../../agents/index.ts';
import { ToriError } from '../../errors.ts';
import { promptCommand } from '../../workers/prompt.ts';
import { findWorker, listWorkers, type Worker } from '../../workers/record.ts';
import { spawnWorker } from '../../workers/spawn.ts';
import { steerWorker } from '../../workers/steer.ts';
import { stopWorker } from '../../workers/stop.ts';
import { nameOf, runOf } from '../caller.ts';
import { type Handlers, liveOf } from './context.ts';

export const workerHandlers = {
  async 'worker.spawn'({ prompt, agent, auto, worktree }, context) {
    const run = liveOf(context).run();
    // Never a command line: it would run with no gate.
    const known = ADAPTERS.filter(({ onePrompt }) => onePrompt);
    const [program] = known.find(({ name }) => name === (agent ?? run.agent))?.programs ?? [];
    if (!program) throw new ToriError(`Name one of these agents: ${known.map(({ name }) => name).join(', ')}.`, 2);
    const who = { parent: runOf(context.caller), by: nameOf(context.caller) };
    return shown(
      await spawnWorker({ command: promptCommand([program], prompt), cwd: run.project, auto, worktree, ...who }),
    );
  },
  'worker.steer': async ({ id, text }, { caller }) => shown(await steerWorker(id, text, nameOf(caller), runOf(caller))),
  async 'worker.stop'({ id }, { caller }) {
    const { id: whole, parent } = findWorker(id);
    if (caller.role !== 'person' && (!parent || parent !== runOf(caller)?.session))
      throw new ToriError(`This session did not start worker ${whole}, so only a person can stop it.`);
    return shown(await stopWorker(whole, nameOf(caller)));
  },
  'worker.list'(_params, context) {
    const { session } = liveOf(context).run();
    return listWorkers().flatMap((worker) => (session && worker.parent === session ? shown(worker) : []));
  },
} satisfies Handlers;

/** Nothing that the worker's agent wrote: it may be tainted, and tori's tools do not taint. */
function shown({ id, agent, state, cwd, branch, end }: Worker): Partial<Worker> & { exit?: number } {
  return { id, agent, state, cwd, branch, exit: end?.code };
}
