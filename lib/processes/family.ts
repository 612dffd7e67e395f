// Who started whom.
import { allProcesses, type Process, processOf } from './table.ts';

/** A living process, its parent, and so on up. */
export function lineage(pid: number): Process[] {
  const found = pid > 0 ? processOf(pid) : undefined;
  return found && !found.ended ? [found, ...lineage(found.parent)] : [];
}

/** A process counts as its own descendant. */
export function isDescendant(pid: number, ancestor: number): boolean {
  return pid === ancestor || lineage(pid).some((each) => each.pid === ancestor);
}

/** A process and its descendants. */
export function treeOf(root: number): number[] {
  const all = allProcesses();
  const tree = new Set([root]);
  for (const member of tree) for (const { pid, parent } of all) if (parent === member) tree.add(pid);
  return [...tree];
}
