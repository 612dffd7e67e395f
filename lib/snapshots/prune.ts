// Keeps a store under its ceiling by dropping the oldest snapshots, and forgets what is a month old.
import fs from 'node:fs';
import { namesIn, statOf } from '../files.ts';
import { daysAgo } from '../history/days.ts';
import { isHeld } from './lock.ts';
import { fileOf, isLive, logIds, readLogs, type Snapshot } from './log.ts';
import { diskSize, MissingObject, Store, StoreBusy } from './store.ts';
import { isStored, readStored, type Entry } from './tree.ts';

const KEPT_DAYS = 30;
/** Pruning goes further than it must, in size and in age, so that it is rare. */
const LOW_WATER = 0.75;
const OVERDUE_DAYS = KEPT_DAYS + 7;

/** Returns how many snapshots it dropped. While another tori is writing, it leaves the work for next time. */
export function prune(store: Store, ceiling: number): number {
  return unlessBusy(store, () => {
    const logs = readLogs(store);
    const oldest = daysAgo(KEPT_DAYS);
    const live = logs.filter(isLive);
    const stored = logs.flatMap((log) => log.snapshots.toReversed()).filter(({ roots }) => isStored(store, roots));
    const kept = new Kept(store);
    // A running session needs its last snapshot, and the one before that if its last call is to be undone.
    for (const log of live) for (const snapshot of lastTwoStates(log.snapshots)) kept.add(snapshot, Infinity);
    for (const snapshot of stored.sort((a, b) => b.at - a.at)) {
      if (snapshot.at < oldest || !kept.add(snapshot, ceiling * LOW_WATER)) break;
    }

    // Top folders go first, so that a kill leaves no snapshot that looks whole and is not.
    for (const entry of stored.flatMap(({ roots }) => Object.values(roots))) {
      if (entry?.kind === 'folder' && !kept.ids.has(entry.id)) fs.rmSync(store.fileOf(entry.id), { force: true });
    }
    for (const prefix of namesIn(`${store.folder}/objects`)) {
      const folder = `${store.folder}/objects/${prefix}`;
      for (const rest of namesIn(folder)) if (!kept.ids.has(prefix + rest)) fs.unlinkSync(`${folder}/${rest}`);
    }
    store.setUsage(kept.bytes);
    for (const log of logs) {
      const useful = log.snapshots.some(({ at, roots }) => at >= oldest && isStored(store, roots));
      if (!useful && !live.includes(log)) fs.unlinkSync(log.file);
    }
    return stored.filter(({ roots }) => !isStored(store, roots)).length;
  });
}

/** Prunes one store that holds overdue snapshots, whichever project it is for. An empty one is removed. */
export function pruneOverdue(ceiling: number): void {
  const due = daysAgo(OVERDUE_DAYS);
  const isOverdue = (file: string): boolean => Number(statOf(file)?.mtimeMs ?? Infinity) < due;
  const store = Store.all().find((each) => {
    const files = logIds(each).map((id) => fileOf(each, id));
    return files.length > 0
      ? files.some((file) => isOverdue(file) && !isHeld(file))
      : isOverdue(`${each.folder}/ledger`);
  });
  if (!store) return;
  prune(store, ceiling);
  unlessBusy(store, () => (logIds(store).length === 0 && fs.rmSync(store.folder, { recursive: true }), 0));
}

class Kept {
  readonly ids = new Set<string>();
  bytes = 0;

  constructor(private readonly store: Store) {}

  /** Keeps all of a snapshot, or nothing of it when that would pass `most` bytes. */
  add({ roots }: Snapshot, most: number): boolean {
    const found = new Set<string>();
    let bytes = this.bytes;
    const visit = (entry: Entry | undefined): void => {
      if (!entry || !('id' in entry) || this.ids.has(entry.id) || found.has(entry.id)) return;
      found.add(entry.id);
      bytes += diskSize(entry.kind === 'file' ? entry.size : Number(statOf(this.store.fileOf(entry.id))?.size ?? 0));
      for (const child of readStored(this.store, entry).values()) visit(child);
    };
    try {
      Object.values(roots).forEach(visit);
    } catch (error) {
      // A damaged snapshot is dropped, and older ones are still worth keeping.
      if (error instanceof MissingObject) return true;
      throw error;
    }
    if (bytes > most && found.size > 0) return false;
    for (const id of found) this.ids.add(id);
    this.bytes = bytes;
    return true;
  }
}

function lastTwoStates(snapshots: Snapshot[]): Snapshot[] {
  const last = JSON.stringify(snapshots.at(-1)?.roots);
  return [snapshots.at(-1), snapshots.findLast(({ roots }) => JSON.stringify(roots) !== last)].filter((each) => !!each);
}

function unlessBusy(store: Store, work: () => number): number {
  try {
    return store.locked('exclusive', work, 200);
  } catch (error) {
    if (error instanceof StoreBusy) return 0;
    throw error;
  }
}
