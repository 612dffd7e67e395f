// A parked ask is a folder, inbox/asks/<id>. Its session writes ask.json, and whoever answers first makes answer.json.
import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import * as v from 'valibot';
import { sha256 } from '../hash.ts';
import { statePath } from '../paths.ts';
import type { Call } from '../session/events.ts';
import type { Answer, Question } from '../terminal/screen.ts';
import { maybe, owner, text, time } from '../stored/fields.ts';
import { claimJson, getJson, namesIn, putJson } from '../stored/files.ts';
import { isLiving, ownerOf } from '../processes/owner.ts';
import { randomToken } from '../token.ts';
import type { Origin } from './items.ts';

const POLL_MS = 100;

const ASK = v.object({
  id: text,
  at: time,
  session: text,
  agent: text,
  project: text,
  taint: maybe.text,
  cwd: text,
  /** Equal for asks about the same command. */
  key: text,
  tool: text,
  class: text,
  what: text,
  why: text,
  snapshot: text,
  deadline: time,
  owner,
});
const ANSWER = v.object({ choice: v.picklist(['once', 'deny']), note: maybe.text });

export type ParkedAsk = v.InferOutput<typeof ASK>;

const askPath = (...parts: string[]): string => statePath('inbox', 'asks', ...parts);

/** Holds a question in the inbox until it is answered, withdrawn or overdue. */
export async function parkAsk(question: Question, call: Call, origin: Origin): Promise<Answer> {
  const { tool, what, why, snapshot, deadlineMs, signal } = question;
  const [id, at] = [randomToken().slice(0, 8), Date.now()];
  // From the command as it would run: two that differ only in a secret look the same once redacted.
  const key = call.command === undefined ? id : sha256(call.command);
  const waiter = { ...origin, cwd: call.cwd, why, snapshot, deadline: at + deadlineMs };
  const ask: ParkedAsk = { ...waiter, id, at, key, tool, class: question.class, what, owner: ownerOf(process.pid) };
  putJson(askPath(id, 'ask.json'), ask);
  // The wall clock may be put back, and the other one stops while the machine sleeps.
  const end = performance.now() + deadlineMs;
  while (!signal?.aborted && Date.now() < ask.deadline && performance.now() < end && !isAnswered(id))
    await setTimeout(POLL_MS);
  // An answer is either in the folder when it moves, and counts, or finds no folder, and its sender is told.
  const closed = askPath(`.${id}`);
  fs.renameSync(askPath(id), closed);
  const answer = getJson(`${closed}/answer.json`, ANSWER);
  fs.rmSync(closed, { recursive: true, force: true });
  return answer ?? { choice: 'timeout' };
}

/** The asks that still wait, oldest first. */
export function listAsks(): ParkedAsk[] {
  return namesIn(askPath())
    .flatMap((id) => {
      const ask = getJson(askPath(id, 'ask.json'), ASK);
      if (ask?.id !== id) return [];
      if (isLiving(ask.owner)) return isAnswered(id) || ask.deadline <= Date.now() ? [] : [ask];
      // Seen from a container or a box, a living session looks dead. Only past its deadline is it surely over.
      if (ask.deadline + 60_000 < Date.now()) fs.rmSync(askPath(id), { recursive: true, force: true });
      return [];
    })
    .sort((a, b) => a.at - b.at || a.id.localeCompare(b.id));
}

/** False if it no longer waits. */
export function answerAsk({ id }: ParkedAsk, answer: v.InferOutput<typeof ANSWER>): boolean {
  return claimJson(askPath(id, 'answer.json'), answer);
}

function isAnswered(id: string): boolean {
  return fs.existsSync(askPath(id, 'answer.json'));
}
