// Whether a process belongs to a person, or runs inside a session. What either may do is in lib/protocol/methods.ts.
import { lineage } from '../processes/family.ts';
import { environmentOf } from '../processes/table.ts';
import { isBranded } from './brand.ts';
import { isRun } from './folders.ts';

/** A variable can be unset and a process can leave its parent, so any one sign is enough. A process that has gone is no person. */
export function isPerson(pid: number = process.pid): boolean {
  const isSelf = pid === process.pid;
  try {
    const variables = isSelf ? `TORI_SESSION=${process.env.TORI_SESSION ?? ''}` : environmentOf(pid);
    if (variables === undefined || /(^|[\0 ])TORI_SESSION=[^\0 ]/.test(variables)) return false;
    if (isBranded(pid)) return false;
    const [own, ...ancestors] = lineage(pid);
    return (isSelf || own !== undefined) && !ancestors.some(isRun);
  } catch {
    return false;
  }
}
