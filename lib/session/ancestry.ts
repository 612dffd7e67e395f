// Who started a process. Linux has /proc; macOS is asked through ps.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** The start of its title. */
  name: string;
}

export function processInfo(pid: number): ProcessInfo | undefined {
  try {
    const found =
      process.platform === 'linux'
        ? /^\d+ \((?<name>.*)\) [^Z] (?<parent>\d+)/s.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'))
        : /^\s*(?<parent>\d+) (?<name>.*)/.exec(
            execFileSync('/bin/ps', ['-o', 'ppid=,args=', '-p', `${pid}`], { encoding: 'utf8' }),
          );
    return found?.groups && { pid, parent: Number(found.groups.parent), name: found.groups.name ?? '' };
  } catch {
    return undefined;
  }
}

/** The process, its parent, and so on up. */
export function lineage(pid: number): ProcessInfo[] {
  const info = pid > 0 ? processInfo(pid) : undefined;
  return info ? [info, ...lineage(info.parent)] : [];
}

/** A process counts as its own descendant. */
export function isDescendant(pid: number, ancestor: number): boolean {
  return pid === ancestor || lineage(pid).some((each) => each.pid === ancestor);
}
