// A process id is given out again, above all after a restart. With its start time it names one process for good.
import { readFileSync } from 'node:fs';
import { processOf } from './table.ts';

export interface Owner {
  pid: number;
  born: string;
}

export function ownerOf(pid: number): Owner {
  return { pid, born: birthOf(pid) ?? '' };
}

export function isLiving(owner: Owner | undefined): boolean {
  return owner !== undefined && birthOf(owner.pid) === owner.born;
}

/** Undefined for a process that has ended, reaped or not. */
function birthOf(pid: number): string | undefined {
  const found = processOf(pid);
  if (!found || found.ended) return undefined;
  // Linux counts from the boot.
  const boot = process.platform === 'linux' && readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
  return boot ? `${boot} ${found.born}` : found.born;
}
