// What a session leaves for the person while nobody watches: inbox/declined/<session> and inbox/finished/<session>.
import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import type { JournalRecord } from '../journal/records.ts';
import { statePath } from '../paths.ts';
import { isAway } from '../workers/away.ts';
import { maybe, text, time } from '../stored/fields.ts';
import { FORMAT, getJson, makeFolder, parseJson, putJson, textOf } from '../stored/files.ts';
import type { Refusal } from './items.ts';

/** The hazard with which a call is held so that its worker reads a message. That is no refusal to report. */
export const STEERED = 'steered';

const REFUSAL = v.object({ at: time, summary: text, reason: text });
/** `code` is undefined while the agent waits at its prompt. */
const FINISH = v.object({ at: time, code: maybe.number });
type Finish = v.InferOutput<typeof FINISH>;

export const noticePath = (kind: 'declined' | 'finished', ...name: string[]): string =>
  statePath('inbox', kind, ...name);

/** Takes each record of an unattended session. A worker's end is told by its supervisor, which outlives the session. */
export function noteUnwatched(session: string, record: JournalRecord, isWorker: boolean): void {
  const { at } = record;
  if (record.type === 'call' && record.decision === 'deny' && !record.drafted && !record.hazards?.includes(STEERED))
    noteDeclined(session, { at, summary: record.summary, reason: record.reason });
  if (isWorker || (record.type !== 'turn-end' && record.type !== 'exit') || !isAway()) return;
  const finish: Finish = { at, code: record.type === 'exit' ? record.code : undefined };
  putJson(noticePath('finished', session), finish);
}

export function noteDeclined(session: string, refusal: Refusal): void {
  const file = noticePath('declined', session);
  makeFolder(path.dirname(file));
  fs.appendFileSync(file, `${JSON.stringify({ version: FORMAT, ...refusal })}\n`, { mode: 0o600 });
}

export function declinedIn(session: string): Refusal[] {
  return textOf(noticePath('declined', session))
    .split('\n')
    .flatMap((line) => parseJson(line, REFUSAL) ?? []);
}

export function finishOf(session: string): Finish | undefined {
  return getJson(noticePath('finished', session), FINISH);
}
