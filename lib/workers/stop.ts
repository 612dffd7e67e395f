import { setTimeout } from 'node:timers/promises';
import { ToriError } from '../errors.ts';
import { kill } from '../processes/kill.ts';
import { auditWorker } from './audit.ts';
import { findWorker, isActive, readWorker, type Worker } from './record.ts';

const PATIENCE_MS = 30_000;

/** Ends a worker, by force if need be, and gives it as it then is. One that has ended already is left as it is. */
export async function stopWorker(id: string, by: string): Promise<Worker> {
  let worker = findWorker(id);
  if (!isActive(worker)) return worker;
  for (const signal of ['SIGTERM', 'SIGCONT'] as const) kill(worker.supervisor.pid, signal);
  // Afterwards: a full disk must not keep a worker running.
  await auditWorker(worker, 'stop', `Stopped by ${by}.`);
  for (const deadline = Date.now() + PATIENCE_MS; isActive(worker); worker = readWorker(worker.id) ?? worker) {
    if (Date.now() > deadline)
      throw new ToriError(`Worker ${worker.id} does not stop. To force it: kill -9 ${worker.supervisor.pid}`);
    await setTimeout(25);
  }
  return worker;
}
