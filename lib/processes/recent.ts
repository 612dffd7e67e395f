// The processes that have started since some moment, found without reading the whole table. Linux only.
import { existsSync, readFileSync } from 'node:fs';
import { pidsInProc } from './table.ts';

const FEW = 40;

export function latestPid(): number {
  return Number(readFileSync('/proc/loadavg', 'latin1').split(' ')[4]);
}

/** Numbers are given out in order, and start again at the top. */
export function pidsAfter(first: number): number[] {
  const last = latestPid();
  const isNew = (pid: number): boolean => (first <= last ? pid > first && pid <= last : pid > first || pid <= last);
  // Most commands start a few programs and leave none. A thread has a number too, which only the listing leaves out.
  const few = first <= last && last - first <= FEW && Array.from({ length: last - first }, (_, at) => first + at + 1);
  return few && !few.some((pid) => existsSync(`/proc/${pid}`)) ? [] : pidsInProc().filter(isNew);
}
