const NOTICEABLE_MS = 1000;

/** Stands around the wait of an agent without hooks for its turn's snapshot. */
export function sayIfSlow<Result>(waiting: Promise<Result>, say: (text: string) => void): Promise<Result> {
  const text = 'Taking a snapshot of the project first, so that whatever the agent writes can be undone.';
  const timer = setTimeout(() => say(text), NOTICEABLE_MS);
  return waiting.finally(() => clearTimeout(timer));
}
