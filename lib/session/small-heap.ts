// Left alone, V8 lets a busy heap grow by 50 MB of garbage, and a session lasts for hours beside other sessions.
import type { Worker } from 'node:worker_threads';
import { returnLargeBlocks } from '../malloc.ts';

/** The young generation shrinks and never grows, and the old one is collected sooner. */
const FRUGAL = '--semi-space-growth-factor=1 --heap-growing-percent=30 --optimize-for-size';
/** Node 20 derives the last from `--optimize-for-size`. */
const USUAL = '--semi-space-growth-factor=2 --heap-growing-percent=0 --no-optimize-for-size --max-semi-space-size=0';
const AFTER_MS = 200;

let begun = false;

/** V8 refuses code that was compiled under other flags. So these are off while tori or a thread starts, and at exit. */
export function keepHeapSmall(): void {
  if (begun) return;
  begun = true;
  let holds = 1;
  const hold = (change: number): void => {
    holds += change;
    if (holds > 1 || (holds === 1 && change < 0)) return;
    process.getBuiltinModule('node:v8').setFlagsFromString(holds === 0 ? FRUGAL : USUAL);
  };
  setTimeout(() => {
    hold(-1);
    returnLargeBlocks();
    process.prependOnceListener('exit', () => hold(1));
  }, AFTER_MS).unref();
  // A new thread also resets the first flag.
  process.on('worker', (worker: Worker) => {
    hold(1);
    worker.once('online', () => hold(-1));
  });
}
