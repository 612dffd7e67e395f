import { userInfo } from 'node:os';
import { attempt } from '../errors.ts';
import { audit } from '../gate/audit/write.ts';
import type { WorkerRecord } from './record.ts';

/** Who acts when a person types a command or presses a key. */
export function personHere(): string {
  return attempt(() => `${userInfo().username} at the terminal`) ?? `user ${process.getuid?.()} at the terminal`;
}

export function auditWorker(worker: WorkerRecord, tool: 'spawn' | 'steer' | 'stop', reason: string): Promise<void> {
  const { id, session = id, agent, taint, command: summary } = worker;
  return audit({ decision: 'allow', session, agent, tool, class: '-', tainted: taint !== undefined, summary, reason });
}

/** For what a person switches that belongs to no one session. */
export function auditSwitch(
  tool: 'away' | 'autopilot' | 'remote',
  summary: string,
  by: string,
  decision: 'allow' | 'deny' = 'allow',
): Promise<void> {
  const nobody = { session: '-', agent: '-', class: '-', tainted: false };
  return audit({ ...nobody, decision, tool, summary, reason: `By ${by}.` });
}
