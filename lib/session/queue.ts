export interface Queue {
  /** Runs work after all that was asked for before it. Nothing that waits for the person belongs in here. */
  inOrder<Result>(work: () => Result | Promise<Result>): Promise<Result>;
  /** For work in the queue that is in no hurry: waits this long, or until other work is waiting. */
  pause(ms: number): Promise<void>;
}

export function openQueue(): Queue {
  let last: Promise<unknown> = Promise.resolve();
  let waiting = 0;
  let hurry: (() => void) | undefined;
  return {
    inOrder(work) {
      waiting++;
      hurry?.();
      const done = last.then(() => (waiting--, work()));
      last = done.catch(() => {});
      return done;
    },
    pause: (ms) =>
      new Promise((resolve) => {
        if (waiting > 0) return resolve();
        const timer = setTimeout(resolve, ms);
        hurry = () => (clearTimeout(timer), resolve());
      }),
  };
}
