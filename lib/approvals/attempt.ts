// A command line that would push, open a pull request, review or merge, in a session that nobody watches.
import { messageOf } from '../errors.ts';
import type { Held } from '../session/ask.ts';
import type { Parts } from '../session/parts.ts';
import { QUESTION_SECONDS } from '../session/relay.ts';
import { readWorker } from '../workers/record.ts';
import { DONE, NOTHING_TO_PUSH } from './done.ts';
import { type Standing, standingOf } from './line.ts';
import { awaitAnswer, inTurn } from './session.ts';
import { sendDraft } from './spend.ts';

/** Leaves time to carry a draft out before the agent's hook gives up. */
const LONGEST_WAIT_SECONDS = QUESTION_SECONDS - 900;

/** How the call goes on record. */
export interface Ledger {
  declined(reason: string, drafted: boolean): Promise<void>;
  started(reason: string): Promise<void>;
  ended(ok: boolean): Promise<void>;
}

interface Told {
  done?: boolean;
  message: string;
}

/** The line itself never runs: it is declined, or tori does what was approved in its place. */
export async function attempt(held: Held, parts: Parts, ledger: Ledger): Promise<Told> {
  const { worker } = parts;
  const seconds = (worker?.waits && readWorker(worker.id)?.waitSeconds) || 0;
  if (seconds > 0) {
    const end = performance.now() + Math.min(seconds, LONGEST_WAIT_SECONDS) * 1000;
    const { awaited = [] } = await inTurn(parts, () => standingOf(held, parts));
    for (const { id } of awaited)
      if ((await awaitAnswer(parts, id, end - performance.now())).state !== 'approved') break;
  }
  return inTurn(parts, async () => settle(await standingOf(held, parts), parts, ledger));
}

async function settle({ approved = [], refusal, awaited }: Standing, parts: Parts, ledger: Ledger): Promise<Told> {
  if (refusal) {
    await ledger.declined(refusal, awaited !== undefined);
    return { message: refusal };
  }
  const names = approved.map(({ id }) => `draft ${id}`).join(' and ');
  await ledger.started(names ? `The person approved ${names}.` : NOTHING_TO_PUSH);
  const said: string[] = [];
  try {
    for (const { id } of approved) said.push(await sendDraft(id, 'its session', parts.secrets.redact));
  } catch (error) {
    await ledger.ended(false);
    return { message: [...said, messageOf(error)].join(' ') };
  }
  await ledger.ended(true);
  return { done: true, message: names ? [DONE, ...said].join(' ') : NOTHING_TO_PUSH };
}
