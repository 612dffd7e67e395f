// Whether a session is tainted, by what is on disk. Whatever may have lost the record of a taint counts as one.
import fs from 'node:fs';
import * as v from 'valibot';
import type { JournalRecord } from './records.ts';
import { statePath } from '../paths.ts';
import { text } from '../stored/fields.ts';
import { getJson, putJson } from '../stored/files.ts';

export const DAMAGED = 'whatever a damaged record may hide';

const COPY = v.object({ source: text });

/** A journal that has lost whole lines looks sound, so a taint has a copy beside it. */
export const taintFile = (session: string): string => statePath('taints', session);

export function copyTaint(session: string, source: string): void {
  if (!fs.existsSync(taintFile(session))) putJson(taintFile(session), { source });
}

/** Where the session's taint came from. A fetch that has no result yet counts, since the model may have it already. */
export function taintOf(session: string, records: JournalRecord[]): string | undefined {
  const recorded = lastTaint(records);
  if (recorded !== undefined) return recorded;
  if (fs.existsSync(taintFile(session))) return getJson(taintFile(session), COPY)?.source ?? DAMAGED;
  const fetching = new Map<string, string>();
  for (const record of records) {
    if (record.type === 'call' && record.fetches) fetching.set(record.id, record.fetches);
    else if (record.type === 'result') fetching.delete(record.id);
    else if (/^(turn-end|run|exit|untaint)$/.test(record.type)) fetching.clear();
  }
  return [...fetching.values()][0];
}

/** The same by the records of taints alone. */
export function lastTaint(records: JournalRecord[]): string | undefined {
  const last = records.findLast(({ type }) => type === 'taint' || type === 'untaint');
  return last?.type === 'taint' ? last.source : undefined;
}
