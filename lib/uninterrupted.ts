// An exit ends every thread wherever it is, and one that is inside koffi just then aborts the whole process.
import { BroadcastChannel, getEnvironmentData, isMainThread, setEnvironmentData } from 'node:worker_threads';

const [BUSY, EXITING] = [0, 1];
const KEY = 'tori.uninterrupted';
const PATIENCE_MS = 2000;

const shared = getEnvironmentData(KEY) as Int32Array | undefined;
const state = shared ?? new Int32Array(new SharedArrayBuffer(8));
if (isMainThread && !shared) {
  setEnvironmentData(KEY, state);
  // After the other listeners, which wake the threads that wait in the kernel.
  process.on('worker', () => process.off('exit', waitForThreads).on('exit', waitForThreads));
}

const toStop = new Set<() => void>();
const stopAll = (): void => toStop.forEach((stop) => stop());
let channel: BroadcastChannel | undefined;

/** The process does not exit during this work, which must not nest. Once it is exiting, a thread waits here to be ended. */
export function uninterrupted<Result>(work: () => Result): Result {
  if (isMainThread) return work();
  Atomics.add(state, BUSY, 1);
  try {
    if (!Atomics.load(state, EXITING)) return work();
  } finally {
    leave();
  }
  for (;;) Atomics.wait(state, EXITING, 1);
}

/** For what koffi may call back at any moment, set up within `uninterrupted`. Gives a function that stops it sooner. */
export function stoppedBeforeExit(stop: () => void): () => void {
  if (isMainThread) return stop;
  if (!channel) {
    (channel = new BroadcastChannel(KEY)).unref().onmessage = stopAll;
    process.once('exit', stopAll);
  }
  const once = (): void => {
    if (!toStop.delete(once)) return;
    stop();
    leave();
  };
  Atomics.add(state, BUSY, 1);
  toStop.add(once);
  return once;
}

function leave(): void {
  Atomics.sub(state, BUSY, 1);
  if (!Atomics.load(state, EXITING)) return;
  stopAll();
  Atomics.notify(state, BUSY);
}

function waitForThreads(): void {
  Atomics.store(state, EXITING, 1);
  if (Atomics.load(state, BUSY) > 0) new BroadcastChannel(KEY).unref().postMessage('exiting');
  for (let busy; (busy = Atomics.load(state, BUSY)) > 0;)
    if (Atomics.wait(state, BUSY, busy, PATIENCE_MS) === 'timed-out') return;
}
