// Who makes a call. Whoever builds one of these has made sure of it: see local.ts and identify.ts.
import type { RunInfo } from '../runs/folders.ts';
import { personHere } from '../workers/audit.ts';

export const ROLES = {
  person: 'a person',
  agent: 'an attended agent',
  worker: 'a session that nobody is watching',
  device: 'a paired device',
} as const;

export type Role = keyof typeof ROLES;

export type Caller =
  | { role: 'person' }
  | { role: 'device'; name: string }
  /** Without `run`, the process is inside some session, but nothing says which. */
  | { role: 'agent' | 'worker'; run?: RunInfo };

export function runOf(caller: Caller): RunInfo | undefined {
  return 'run' in caller ? caller.run : undefined;
}

/** As the audit log names it. */
export function nameOf(caller: Caller): string {
  if (caller.role === 'person') return personHere();
  if (caller.role === 'device') return `device ${caller.name}`;
  return caller.run?.session ? `session ${caller.run.session}` : 'a process inside a session';
}
