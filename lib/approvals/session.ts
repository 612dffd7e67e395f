// A session's own side of its approvals: ask for one, wait for the answer, spend it.
import { setTimeout } from 'node:timers/promises';
import { messageOf, ToriError } from '../errors.ts';
import { judge } from '../gate/judge.ts';
import type { Parts } from '../session/parts.ts';
import { openQueue, type Queue } from '../session/queue.ts';
import { analyseCall } from '../shell/analyse.ts';
import { NOTHING_TO_PUSH } from './done.ts';
import { auditDraft, type Draft, readDraft } from './drafts.ts';
import { checkIntent, type Intent } from './intent.ts';
import { propose } from './propose.ts';
import { sendDraft } from './spend.ts';
import { workplaceFor } from './workplace.ts';

const POLL_MS = 200;
const COMMANDS = {
  push: 'git push',
  'pull-request-open': 'gh pr create',
  review: 'gh pr review',
  merge: 'gh pr merge',
};
const turns = new WeakMap<Parts, Queue>();

/** The same request gives the same draft, in whatever state that now is. */
export function requestApproval(parts: Parts, request: unknown, cwd: string = parts.project.root): Promise<Draft> {
  return inTurn(parts, async () => {
    const intent = checkIntent(request);
    await requireNotDenied(parts, intent.kind, cwd);
    const proposed = await propose(parts, workplaceFor(parts, cwd), intent);
    if (!proposed) throw new ToriError(NOTHING_TO_PUSH);
    return proposed.draft;
  }).catch((error) => Promise.reject(new ToriError(`No draft was left. ${parts.secrets.redact(messageOf(error))}`)));
}

/** Gives the draft once it no longer waits, or as it is when the time is up. */
export async function awaitAnswer(parts: Parts, id: string, ms: number, signal?: AbortSignal): Promise<Draft> {
  const end = performance.now() + ms;
  let draft = await ownDraft(parts, id);
  while (draft.state === 'waiting' && performance.now() < end && !signal?.aborted) {
    await setTimeout(POLL_MS, undefined, { ref: false });
    draft = readDraft(id);
  }
  return draft;
}

export function spendApproval(parts: Parts, id: string): Promise<string> {
  return inTurn(parts, async () => {
    const { action, folder } = await ownDraft(parts, id);
    await requireNotDenied(parts, action.kind, folder);
    return sendDraft(id, 'its session', parts.secrets.redact);
  });
}

/** One at a time in a session, apart from its other calls, which need not wait for the network. */
export function inTurn<Result>(parts: Parts, work: () => Promise<Result>): Promise<Result> {
  const queue = turns.get(parts) ?? openQueue();
  turns.set(parts, queue);
  return queue.inOrder(work);
}

async function ownDraft({ log }: Parts, id: string): Promise<Draft> {
  const draft = readDraft(id);
  if (draft.session === log.id) return draft;
  await auditDraft(draft, false, `refused to session ${log.id}, to which it does not belong.`);
  throw new ToriError(`Draft ${id} belongs to another session. Ask for an approval of your own.`);
}

/** A rule that denies the command denies the same thing by a tool. */
async function requireNotDenied(parts: Parts, kind: Intent['kind'], cwd: string): Promise<void> {
  const call = { id: '', tool: 'shell', name: 'shell', cwd, command: COMMANDS[kind] } as const;
  const court = { surroundings: parts.surroundings(cwd), secrets: parts.secrets, uncovered: () => undefined };
  const { decision, reason } = await judge(call, analyseCall(call, court.surroundings), [], court, parts);
  if (decision === 'deny') throw new ToriError(reason);
}
