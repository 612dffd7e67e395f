// Finds snapshots without asking git, since `.git` or the whole project may be what was deleted.
import path from 'node:path';
import { isWithin, realPath, tildify } from '../paths.ts';
import { findProject } from '../trust/project.ts';
import { logIds, projectOf, readLog, type Log, type Snapshot } from './log.ts';
import { Store } from './store.ts';

/** The logs of the working tree that holds the folder: the nearest one that has any. */
export function logsAround(folder: string): Log[] {
  const [real, project] = [realPath(folder), findProject(folder)];
  const known = Store.all().flatMap((store) =>
    logIds(store).map((id) => ({ store, id, root: projectOf(store, id)?.root })),
  );
  for (let root = real; ; root = path.dirname(root)) {
    const found = known.filter((log) => log.root === root);
    // A repository of its own does not borrow the snapshots of a folder above it.
    const isLast = root === '/' || (project.gitDir !== undefined && isWithin(project.root, root));
    if (found.length > 0 || isLast) return found.flatMap(({ store, id }) => readLog(store, id) ?? []);
  }
}

export function noSnapshotsOf(folder: string): string {
  return `No snapshots of ${tildify(findProject(folder).root)} yet. \`tori wrap <agent>\` takes them.`;
}

/** Looks up snapshots of any project by id, reading each log once. */
export function snapshotFinder(): (id: string) => Snapshot | undefined {
  const logs = new Map<string, Log | undefined>();
  return (id) => {
    const [, logId, number] = /^([\da-f]{8})-(\d+)$/.exec(id.trim().toLowerCase()) ?? [];
    if (!logId) return undefined;
    if (!logs.has(logId)) logs.set(logId, Store.all().flatMap((store) => readLog(store, logId) ?? [])[0]);
    return logs.get(logId)?.snapshots.find((each) => each.id === `${logId}-${Number(number)}`);
  };
}
