// Left alone, V8 lets a busy heap grow by 50 MB of garbage, and a session lasts for hours beside other sessions.
import type { Worker } from 'node:worker_threads';
import { returnFreePages, returnLargeBlocks } from '../malloc.ts';

/** Each with tori's value and V8's own. */
const FLAGS = [
  // The young generation shrinks and never grows, and the old one is collected sooner.
  ['--semi-space-growth-factor=1', '--semi-space-growth-factor=2'],
  ['--heap-growing-percent=15', '--heap-growing-percent=0'],
  // Node 20 derives the size from this flag.
  ['--optimize-for-size', '--no-optimize-for-size --max-semi-space-size=0'],
  // The optimiser takes up to 5 MB on each of four threads, mostly for what it inlines.
  ['--max-inlined-bytecode-size-cumulative=150', '--max-inlined-bytecode-size-cumulative=920'],
];
const AFTER_MS = 200;

/** It hears of each full collection, which is when much has been freed. */
const collections: FinalizationRegistry<undefined> = new FinalizationRegistry(() => {
  returnFreePages();
  collections.register({}, undefined);
});
let begun = false;

/** V8 refuses code that was compiled under other flags. So these are off while tori or a thread starts, and at exit. */
export function keepHeapSmall(): void {
  if (begun) return;
  begun = true;
  let holds = 1;
  const hold = (change: number): void => {
    holds += change;
    if (holds > 1 || (holds === 1 && change < 0)) return;
    process.getBuiltinModule('node:v8').setFlagsFromString(FLAGS.map((flag) => flag[holds]).join(' '));
  };
  setTimeout(() => {
    hold(-1);
    returnLargeBlocks();
    collections.register({}, undefined);
    process.prependOnceListener('exit', () => hold(1));
  }, AFTER_MS).unref();
  // A new thread also resets the first flag.
  process.on('worker', (worker: Worker) => {
    hold(1);
    worker.once('online', () => hold(-1));
  });
}
