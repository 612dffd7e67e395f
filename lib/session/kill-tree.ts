import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { processInfo } from './ancestry.ts';

/** Kills a process and all that it started. An agent from npm is a launcher, whose child would go on without it. */
export function killTree(root: number): void {
  for (const pid of treeOf(root)) kill(pid, 'SIGKILL');
}

/** A process and its descendants. */
export function treeOf(root: number): number[] {
  const parents = parentsOfAll();
  const tree = new Set([root]);
  for (const member of tree) for (const [pid, parent] of parents) if (parent === member) tree.add(pid);
  return [...tree];
}

export function kill(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has already ended.
  }
}

function parentsOfAll(): [pid: number, parent: number | undefined][] {
  if (process.platform === 'linux') {
    const pids = readdirSync('/proc').map(Number).filter(Boolean);
    return pids.map((pid) => [pid, processInfo(pid)?.parent]);
  }
  const table = execFileSync('/bin/ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' });
  return [...table.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]);
}
