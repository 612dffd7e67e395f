import { treeOf } from './family.ts';

/** False when there is no such process. Signal 0 only asks, and a negative number is a process group. */
export function kill(pid: number, signal: 0 | NodeJS.Signals = 'SIGKILL'): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** Kills a process and all that it started. An agent from npm is a launcher, whose child would go on without it. */
export function killTree(root: number): void {
  for (const pid of treeOf(root)) kill(pid);
}
