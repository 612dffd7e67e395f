// The rights of this very process, for tori's own commands.
import { enclosingRun, knownRuns, type RunInfo } from '../runs/folders.ts';
import { isPerson } from '../runs/person.ts';
import { isAway } from '../workers/away.ts';
import { attribute } from './attribute.ts';
import type { Caller } from './caller.ts';
import type { MethodName } from './methods.ts';
import { refusalFor } from './rights.ts';

/** Throws unless the table lets this process use the method. Gives who it is. */
export function requireRight(name: MethodName): Caller {
  const caller = localCaller();
  const refusal = refusalFor(caller, name);
  if (!refusal) return caller;
  attribute(caller, name, { refused: refusal.message }).catch(() => {});
  throw refusal;
}

export function localCaller(): Caller {
  return isPerson() ? { role: 'person' } : sessionCaller(enclosingRun());
}

/** A session inside another counts as a worker whatever terminal it has, or a worker could give itself one. */
export function sessionCaller(run: RunInfo | undefined): Caller {
  const isAttended = run?.attended && !isAway() && isPerson(run.pid) && !sharesProcess(run);
  return { role: isAttended ? 'agent' : 'worker', run };
}

/** An editor's sessions have one agent process between them, so a tainted one could speak as a clean one. */
function sharesProcess({ pid, folder }: RunInfo): boolean {
  return knownRuns().some((other) => other.pid === pid && other.folder !== folder);
}
