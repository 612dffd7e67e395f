// Finds or leaves a draft for each outward action of a command line, and says what the model should do next.
import { messageOf, ToriError } from '../errors.ts';
import type { Ground } from '../gate/decide.ts';
import { declinedReason, reasonFor } from '../gate/wording.ts';
import type { Held } from '../session/ask.ts';
import type { Parts } from '../session/parts.ts';
import { analyseCall } from '../shell/analyse.ts';
import { isChanging } from '../shell/class.ts';
import type { Step } from '../shell/facts.ts';
import { auditDraft, type Draft, outcomeOf } from './drafts.ts';
import { propose, type Proposed } from './propose.ts';
import { NO_FORCE } from './push.ts';
import { readStep, textReader } from './read/step.ts';
import { needsApproval } from './wanted.ts';
import { workplaceFor } from './workplace.ts';

/** Commands that only feed the action or trim its output, so that nothing is lost when they do not run. */
const IDLE = /^(|cd|cat|echo|printf|head|tail|pwd|true|:|set|export)$/;
const NEEDS = "Nobody is watching this session, so this needs a person's approval of its exact draft.";
const ALONE = 'Run the other commands first, then each push, pull request, review or merge as a command of its own.';
const AGAIN =
  'Once it is approved, run the same command again. A new commit or other words need a new approval. Meanwhile go on with other work, or tell the person that it waits in tori inbox.';

export interface Standing {
  /** One for each action, when all are approved and nothing else stands in the way. */
  approved?: Draft[];
  refusal?: string;
  /** The drafts that wait, when their answers are all that is missing. */
  awaited?: Draft[];
}

export async function standingOf(held: Held, parts: Parts): Promise<Standing> {
  const refusal = otherObjection(held);
  if (refusal) return { refusal };
  const surroundings = parts.surroundings(held.call.cwd);
  const { steps } = analyseCall(held.call, { ...surroundings, textOf: textReader(surroundings) });
  const others = steps.filter((step) => !needsApproval(step));
  if (others.length === steps.length || others.some((step) => isChanging(step.class)))
    return { refusal: `${NEEDS} Nothing ran and no draft was left, as the line could change what goes out. ${ALONE}` };

  const results: (Proposed | string)[] = [];
  for (const step of steps.filter(needsApproval)) {
    const name = step.ruleWords.slice(0, step.ruleWords[1] === 'pr' ? 3 : 2).join(' ');
    const result = await proposeStep(step, parts).catch(
      (error) => `No draft was left for \`${name}\`. ${messageOf(error)}`,
    );
    if (result) results.push(result);
  }
  const drafts = results.flatMap((result) => (typeof result === 'string' ? [] : result.draft));
  const isRunnable =
    new Set(drafts.map(({ id }) => id)).size === results.length &&
    others.every(({ ruleWords }) => IDLE.test(ruleWords[0] ?? ''));
  const missing = drafts.filter(({ state }) => state !== 'approved');
  if (isRunnable && missing.length === 0) return { approved: drafts };

  for (const draft of missing) if (draft.state === 'spent') await auditDraft(draft, false, 'refused a second use.');
  const told = [NEEDS, ...new Set(results.map((result) => (typeof result === 'string' ? result : stateOf(result))))];
  const awaited = isRunnable && missing.every(({ state }) => state === 'waiting') ? missing : undefined;
  if (awaited) told.push(AGAIN);
  else if (!isRunnable && (results.length !== 1 || drafts.length === 1)) told.push(`Nothing ran. ${ALONE}`);
  return { refusal: told.join(' '), awaited };
}

function otherObjection({ facts, verdict }: Held): string | undefined {
  const isForced = ({ outward, hazards }: Step): boolean =>
    outward === 'push' && hazards.some(({ id }) => /^(force-|remote-delete)/.test(id));
  const asks = verdict.asks.filter((ground) => !isAnsweredByApproval(ground));
  const reason = asks[0] && declinedReason(reasonFor({ ...verdict, ...asks[0], asks }, facts));
  if (facts.steps.some(isForced)) return [reason, NO_FORCE].filter(Boolean).join(' ');
  return reason && `${reason} No approval covers that, so nothing ran. ${adviceOn(asks[0])}`;
}

function adviceOn(ask: Ground | undefined): string {
  return (ask?.step && !needsApproval(ask.step)) || !ask?.hazard?.advice ? ALONE : ask.hazard.advice;
}

/** A person who has read the exact draft has answered for that command, taint and all, but for no other hazard in it. */
function isAnsweredByApproval({ step, hazard }: Ground): boolean {
  return step !== undefined && needsApproval(step) && (!hazard || hazard.id === step.outward);
}

async function proposeStep(step: Step, parts: Parts): Promise<Proposed | undefined> {
  if (!step.cwd) throw new ToriError('Its folder is not known. Write the path out.');
  const place = workplaceFor(parts, step.cwd);
  return propose(parts, place, await readStep(step, place));
}

function stateOf({ draft, mismatch }: Proposed): string {
  const { id, state, summary, answer } = draft;
  if (state === 'approved') return `Draft ${id} is approved, and has not been spent.`;
  if (state === 'denied') return `The person denied draft ${id}${answer?.note ? `, saying "${answer.note}"` : ''}.`;
  if (state === 'spent') return `The approval of draft ${id} has been spent, and covers one use: ${outcomeOf(draft)}`;
  return `${mismatch ? `${mismatch} ` : ''}Draft ${id} waits for the person: ${summary}.`;
}
