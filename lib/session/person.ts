// Whether a process belongs to a person, or runs inside a session. What either may do is in lib/protocol/methods.ts.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { lineage } from './ancestry.ts';
import { isBranded } from './brand.ts';
import { isRun } from './runs.ts';

/** A variable can be unset and a process can leave its parent, so any one sign is enough. A process that has gone is no person. */
export function isPerson(pid: number = process.pid): boolean {
  const isSelf = pid === process.pid;
  try {
    if (isSelf ? process.env.TORI_SESSION : /(^|[\0 ])TORI_SESSION=[^\0 ]/.test(environmentOf(pid))) return false;
    if (isBranded(pid)) return false;
    const [own, ...ancestors] = lineage(pid);
    return (isSelf || own !== undefined) && !ancestors.some(isRun);
  } catch {
    return false;
  }
}

function environmentOf(pid: number): string {
  if (process.platform === 'linux') return readFileSync(`/proc/${pid}/environ`, 'latin1');
  return execFileSync('/bin/ps', ['-wwE', '-o', 'args=', '-p', `${pid}`], { encoding: 'latin1' });
}
