// While a call runs, the log shows that tori is alive. After a kill, an undo then leaves later work alone.
import type { TreeWatcher } from '../observe/tree-watcher.ts';

/** Beats until the function that it gives is called. While a watched tree is still, it has nothing to vouch for, and sleeps. */
export function startHeart(beat: () => void, watcher: TreeWatcher | undefined): () => void {
  const start = Date.now();
  let cancel: () => void;
  const wake = (): void => {
    beat();
    rest();
  };
  const rest = (): void => {
    const listen = (): void => {
      const stop = watcher?.onceChanged(wake);
      if (stop) cancel = stop;
      else wake();
    };
    const timer = setTimeout(listen, beatInterval(Date.now() - start)).unref();
    cancel = () => clearTimeout(timer);
  };
  rest();
  return () => cancel();
}

/** The least time between two beats. It grows, so that a long call costs next to nothing. */
export function beatInterval(runningMs: number): number {
  return Math.max(1000, runningMs / 10);
}
