// Left alone, V8 lets a busy heap grow by 50 MB of garbage, and a session lasts for hours beside other sessions.
import type { Worker } from 'node:worker_threads';
import { cFunction } from '../libc.ts';

/** The young generation shrinks and never grows, and the old one is collected sooner. */
const FRUGAL = '--semi-space-growth-factor=1 --heap-growing-percent=30 --optimize-for-size';
const USUAL = '--semi-space-growth-factor=2 --heap-growing-percent=0 --no-optimize-for-size';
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
    returnFreedMemory();
    process.prependOnceListener('exit', () => hold(1));
  }, AFTER_MS).unref();
  // A new thread also resets the first flag.
  process.on('worker', (worker: Worker) => {
    hold(1);
    worker.once('online', () => hold(-1));
  });
}

/** After one large block, glibc would keep freed ones of that size for good. Setting its default stops that. */
function returnFreedMemory(): void {
  const M_MMAP_THRESHOLD = -3;
  try {
    cFunction('int mallopt(int, int)')(M_MMAP_THRESHOLD, 128 * 1024);
  } catch {
    // Other C libraries have no such call.
  }
}
