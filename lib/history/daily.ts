import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packageFile } from '../package-root.ts';
import { noteToday } from './days.ts';

/** The day's first session prunes, on a thread that its exit does not wait for. */
export async function pruneDaily(runFolder: string): Promise<void> {
  if (!noteToday()) return;
  const worker = new Worker(packageFile('dist/history.cjs'), {
    workerData: runFolder,
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 1 },
  });
  worker.unref();
  await once(worker, 'exit');
}
