// An exit ends every thread wherever it is, and one that is setting up koffi just then aborts the whole process.
import { getEnvironmentData, isMainThread, setEnvironmentData } from 'node:worker_threads';

const [BUSY, EXITING] = [0, 1];
const KEY = 'tori.uninterrupted';
const PATIENCE_MS = 2000;

const shared = getEnvironmentData(KEY) as Int32Array | undefined;
const state = shared ?? new Int32Array(new SharedArrayBuffer(8));
if (isMainThread && !shared) {
  setEnvironmentData(KEY, state);
  process.once('exit', () => {
    Atomics.store(state, EXITING, 1);
    for (let busy; (busy = Atomics.load(state, BUSY)) > 0;)
      if (Atomics.wait(state, BUSY, busy, PATIENCE_MS) === 'timed-out') return;
  });
}

let isInside = false;

/** The process does not exit during this short work. Once it is exiting, a thread waits here to be ended. */
export function uninterrupted<Result>(work: () => Result): Result {
  if (isMainThread || isInside) return work();
  isInside = true;
  Atomics.add(state, BUSY, 1);
  try {
    if (!Atomics.load(state, EXITING)) return work();
  } finally {
    isInside = false;
    Atomics.sub(state, BUSY, 1);
    Atomics.notify(state, BUSY);
  }
  for (;;) Atomics.wait(state, EXITING, 1);
}
