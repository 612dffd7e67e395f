import { ToriError } from '../errors.ts';
import type { RunInfo } from '../runs/folders.ts';
import { auditWorker } from './audit.ts';
import { leaveMessage } from './messages.ts';
import { standingOf } from './parent.ts';
import { findWorker, isActive, type Worker } from './record.ts';

const LONGEST_MESSAGE = 8000;

/** Gives a running worker an instruction, which it reads at its next tool call. `parent` is the session that sends it. */
export async function steerWorker(id: string, text: string, by: string, parent?: RunInfo): Promise<Worker> {
  if (!text.trim() || text.length > LONGEST_MESSAGE)
    throw new ToriError(`A message needs between 1 and ${LONGEST_MESSAGE} characters.`, 2);
  const worker = findWorker(id);
  if (!isActive(worker)) throw new ToriError(`Worker ${worker.id} has ended, so it takes no message.`);
  const sender = parent && standingOf(parent, worker.cwd);
  if (sender && ((worker.auto && !sender.auto) || (sender.boxed && !worker.boxed)))
    throw new ToriError(`Worker ${worker.id} may do more than this session may, so only a person can steer it.`);
  await auditWorker(worker, 'steer', `Sent a message by ${by}.`);
  leaveMessage(worker.id, { text: text.trim(), parent: sender?.session, taint: sender?.taint });
  return worker;
}
