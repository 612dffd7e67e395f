// Which snapshot an undo goes back to.
import { ToriError } from '../errors.ts';
import { chainsOf, matches } from './chains.ts';
import { changesBetween, isIncidental } from './changes.ts';
import { logsAround, noSnapshotsOf, snapshotFinder } from './find.ts';
import { turnsOf } from './labels.ts';
import type { Log, Snapshot } from './log.ts';
import type { History } from './steps.ts';
import { isStored, type Roots } from './tree.ts';
import { editsFrom } from './undo-plan.ts';

export interface Wanted {
  /** The folder that tells which working tree is meant, and that `paths` are relative to. */
  cwd: string;
  snapshot?: string;
  /** A turn of the tree's latest session. */
  turn?: number;
}

/** The log that tells the store and the tree, and the snapshot's id where the request settles it. */
export function locate({ cwd, snapshot, turn }: Wanted): { log: Log; id?: string } {
  if (snapshot !== undefined) {
    const found = snapshotFinder()(snapshot);
    if (found) return { log: found.log, id: found.id };
    throw new ToriError(
      `No snapshot has the id "${snapshot}". \`tori snapshots\` lists them, and paths go after \`--\`.`,
    );
  }
  const [latest] = logsAround(cwd)
    .flatMap((log) => (log.undo ? [] : log.snapshots.slice(-1)))
    .sort((a, b) => b.at - a.at);
  if (!latest) throw new ToriError(noSnapshotsOf(cwd));
  if (turn === undefined) return { log: latest.log };

  const turns = turnsOf(latest.session);
  if (turn > turns.length) {
    const range = turns.length > 1 ? `turns 1 to ${turns.length}` : turns.length === 1 ? 'only turn 1' : 'no turns';
    throw new ToriError(`The latest session, ${latest.session}, has ${range}. \`tori snapshots\` lists earlier ones.`);
  }
  const start = snapshotFinder()(turns[turn - 1]?.snapshot ?? '');
  if (!start) throw new ToriError(`Turn ${turn} has no snapshot. \`tori snapshots\` lists those that there are.`);
  return { log: start.log, id: start.id };
}

/** The start of the latest turn in the tree that left something changed, of those that `wanted` accepts. */
export function latestChange(history: History, root: string, wanted: (path: string) => boolean): Snapshot | undefined {
  const { reader, steps } = history;
  const own = steps.filter(({ before: { log } }) => !log.undo && log.project.root === root);
  for (const start of new Set(own.toReversed().map(({ before }) => turnStart(before)))) {
    const left = chainsOf(reader, editsFrom(history, start)).some(({ item, want, own }) => {
      const after = own.at(-1);
      return (
        wanted(item.path) && !matches(reader, item, want, after) && !isIncidental({ ...item, before: want, after })
      );
    });
    if (left) return start;
  }
  return undefined;
}

/** The newest snapshot in which a path that `wanted` accepts is not as it is now, whoever changed it. */
export function latestDifference(
  { logs, reader }: History,
  root: string,
  now: Roots,
  wanted: (path: string) => boolean,
): Snapshot | undefined {
  return logs
    .flatMap(({ project, undo, snapshots }) => (project.root === root && !undo ? snapshots.toReversed() : []))
    .sort((a, b) => b.at - a.at)
    .find(
      ({ roots }) =>
        isStored(reader.store, roots) &&
        changesBetween(reader, roots, now, { staged: false }).some(({ path }) => wanted(path)),
    );
}

/** Where the turn's own start was pruned, the oldest snapshot that is left of it. */
function turnStart(snapshot: Snapshot): Snapshot {
  const { snapshots, store } = snapshot.log;
  let start = snapshot;
  for (const earlier of snapshots.slice(0, snapshots.indexOf(snapshot)).reverse()) {
    if (start.turn || earlier.session !== start.session || !isStored(store, earlier.roots)) break;
    start = earlier;
  }
  return start;
}
