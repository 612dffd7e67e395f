// What a run does on the side, each once and when the agent's start is well past.
import { messageOf } from '../errors.ts';
import { brandDescendants } from '../runs/brand.ts';
import { reachableRuns } from './control.ts';

/** Gives what calls off the chores that have not begun. */
export function planChores(runFolder: string, faults: Set<string>): () => void {
  const clearKilledRuns = (): unknown => reachableRuns(({ folder }) => folder !== runFolder).catch(() => {});
  const prune = (): unknown =>
    import('../history/daily.ts')
      .then(({ pruneDaily }) => pruneDaily(runFolder))
      .catch((error) => faults.add(`Old sessions could not be pruned: ${messageOf(error)}`));
  const timers = [setTimeout(brandDescendants, 200), setTimeout(clearKilledRuns, 1000), setTimeout(prune, 3000)];
  for (const timer of timers) timer.unref();
  return () => timers.forEach(clearTimeout);
}
