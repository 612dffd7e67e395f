// A command line that would push, open a pull request, review or merge, in a session that nobody watches.
import { messageOf, ToriError } from '../errors.ts';
import type { Ground } from '../gate/decide.ts';
import { declinedReason, reasonFor } from '../gate/wording.ts';
import type { Held } from '../session/ask.ts';
import type { Reply } from '../session/events.ts';
import type { Parts } from '../session/parts.ts';
import { analyseCall } from '../shell/analyse.ts';
import type { Step } from '../shell/facts.ts';
import { auditDraft, type Draft } from './drafts.ts';
import { propose, type Proposed } from './propose.ts';
import { NO_FORCE } from './push.ts';
import { readStep, textReader } from './read/step.ts';
import { inTurn } from './session.ts';
import { sendDraft } from './spend.ts';
import { needsApproval } from './wanted.ts';
import { Workplace } from './workplace.ts';

/** Commands that only feed the action or trim its output, so that nothing is lost when they do not run. */
const IDLE = /^(|cd|cat|echo|printf|head|tail|pwd|true|:|set|export)$/;
const ALONE =
  'Run the other commands first, and then each push, pull request, review or merge as a command of its own.';

/** How the call goes on record. */
export interface Ledger {
  declined(reason: string): Promise<void>;
  started(reason: string): Promise<void>;
  ended(ok: boolean): Promise<void>;
}

/** The line itself never runs: it is declined, or tori does what was approved in its place. */
export function attempt(held: Held, parts: Parts, ledger: Ledger): Promise<Pick<Reply, 'done'> & { message: string }> {
  return inTurn(parts, async () => {
    const found = await approvalsFor(held, parts).catch(messageOf);
    if (typeof found === 'string') {
      await ledger.declined(found);
      return { message: found };
    }
    await ledger.started(`The person approved ${found.map(({ id }) => `draft ${id}`).join(' and ')}.`);
    const said: string[] = [];
    try {
      for (const { id } of found) said.push(await sendDraft(id, 'its session', parts.secrets.redact));
    } catch (error) {
      await ledger.ended(false);
      return { message: [...said, messageOf(error)].join(' ') };
    }
    await ledger.ended(true);
    const preface =
      "Done. It was approved, and tori has carried it out in this command's place, so do not run it again.";
    return { done: true, message: [preface, ...said].join(' ') };
  });
}

/** An approved draft for every action in the line. Otherwise it throws, with what the model should do. */
async function approvalsFor({ call, facts, verdict }: Held, parts: Parts): Promise<Draft[]> {
  if (verdict.hazards.some(({ id }) => /^(force-|remote-delete)/.test(id)) && facts.steps.some(isPush))
    throw new ToriError(declinedReason('It is a forced push or a deletion.') + ` ${NO_FORCE}`);
  const asks = verdict.asks.filter((ground) => !isAnsweredByApproval(ground));
  if (asks[0]) {
    const reason = declinedReason(reasonFor({ ...verdict, ...asks[0], asks }, facts));
    throw new ToriError(`${reason} No approval covers that, so nothing ran. ${asks[0].hazard?.advice ?? ALONE}`);
  }

  const surroundings = parts.surroundings(call.cwd);
  const { steps } = analyseCall(call, { ...surroundings, textOf: textReader(surroundings) });
  const others = steps.filter((step) => !needsApproval(step));
  if (others.some((step) => step.class === 'write' || step.class === 'exec'))
    throw new ToriError(
      `${NEEDS} Nothing ran and no draft was left, since this line could change what goes out. ${ALONE}`,
    );

  const results: (Proposed | string)[] = [];
  for (const step of steps.filter(needsApproval)) {
    const result = await proposeStep(step, parts).catch(
      (error) =>
        `No draft was left for \`${step.ruleWords.slice(0, step.outward === 'push' ? 2 : 3).join(' ')}\`. ${messageOf(error)}`,
    );
    if (result) results.push(result);
  }
  if (results.length === 0) throw new ToriError('There is nothing to push: the remote has it all. Nothing ran.');

  const drafts = results.flatMap((result) => (typeof result === 'string' ? [] : result.draft));
  const isRunnable =
    new Set(drafts.map(({ id }) => id)).size === results.length &&
    others.every(({ ruleWords }) => IDLE.test(ruleWords[0] ?? ''));
  if (isRunnable && drafts.every(({ state }) => state === 'approved')) return drafts;

  for (const draft of drafts) if (draft.state === 'spent') await auditDraft(draft, false, 'refused a second use.');
  const told = [NEEDS, ...new Set(results.map((result) => (typeof result === 'string' ? result : stateOf(result))))];
  if (!isRunnable && steps.length > 1 && (drafts.length > 0 || results.length > 1)) told.push(`Nothing ran. ${ALONE}`);
  else if (drafts.some(({ state }) => state === 'waiting')) told.push(AGAIN);
  throw new ToriError(told.join(' '));
}

const NEEDS = 'Nobody is watching this session, so this needs an approval of the exact draft.';
const AGAIN =
  'Once it is approved, run the same command again. A new commit or other words need a new approval. Meanwhile go on with other work, or tell the person that it waits in tori inbox.';

async function proposeStep(step: Step, parts: Parts): Promise<Proposed | undefined> {
  if (!step.cwd) throw new ToriError('Its folder is not known. Write the path out.');
  const place = new Workplace(step.cwd);
  return propose(parts, place, await readStep(step, place));
}

function isPush(step: Step): boolean {
  return step.outward === 'push';
}

/** A person who has read the exact draft has answered for that command, taint and all, but for no other hazard in it. */
function isAnsweredByApproval({ step, hazard }: Ground): boolean {
  return step !== undefined && needsApproval(step) && (!hazard || hazard.id === step.outward);
}

function stateOf({ draft: { id, state, summary, answer, outcome }, mismatch }: Proposed): string {
  if (state === 'approved') return `Draft ${id} is approved, and has not been spent.`;
  if (state === 'denied') return `The person denied draft ${id}${answer?.note ? `, saying "${answer.note}"` : ''}.`;
  if (state === 'spent') return `The approval of draft ${id} has been spent, and covers one use: ${outcome?.said}`;
  return `${mismatch ? `${mismatch} ` : ''}Draft ${id} waits for the person: ${summary}.`;
}
