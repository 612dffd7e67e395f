// The processes that have started since some moment, found without reading the whole table. Linux only.
import { readdirSync, readFileSync } from 'node:fs';

export function latestPid(): number {
  return Number(readFileSync('/proc/loadavg', 'latin1').split(' ')[4]);
}

/** Numbers are given out in order, and start again at the top. */
export function pidsAfter(first: number): number[] {
  const last = latestPid();
  const isNew = (pid: number): boolean => (first <= last ? pid > first && pid <= last : pid > first || pid <= last);
  return first === last ? [] : readdirSync('/proc').map(Number).filter(isNew);
}
