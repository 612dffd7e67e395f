// A process id is given out again, above all after a restart. With its start time it names one process for good.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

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
  try {
    if (process.platform !== 'linux') {
      const options = { encoding: 'utf8', env: { LC_ALL: 'C', TZ: 'UTC' } } as const;
      return /^\s*[^Z\s]\S*\s+(.*\S)/.exec(
        execFileSync('/bin/ps', ['-o', 'state=,lstart=', '-p', `${pid}`], options),
      )?.[1];
    }
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return fields[0] === 'Z' ? undefined : `${boot} ${fields[19]}`;
  } catch {
    return undefined;
  }
}
