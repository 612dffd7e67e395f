import { sessionById } from '../journal/list.ts';
import { readJournal } from '../journal/read.ts';
import type { SessionRecord } from '../journal/records.ts';
import { lastTaint } from '../journal/taint.ts';
import type { Verdict } from '../marks/marks.ts';
import { buildReview } from '../review/model.ts';
import { modified } from '../stored/files.ts';
import type { Origin } from './items.ts';

export interface Story {
  origin: Origin;
  prompt: string;
  /** When its last turn began. */
  prompted: number;
  verdict: Verdict | null;
  marks: string[];
}

/** An open inbox lists again and again, and most journals have not changed in between. */
const known = new Map<string, { file: string; updated: number; story: Story }>();

/** What a session's journal says of it now. Undefined if it is gone or cannot be read. */
export function storyOf(session: string): Story | undefined {
  const cached = known.get(session);
  if (cached && modified(cached.file) === cached.updated) return cached.story;
  const info = sessionById(session);
  if (!info) return undefined;
  try {
    const records = readJournal(info);
    const { agent, project } = records[0] as SessionRecord;
    const { verdict, badges, turns } = buildReview(records);
    const story = {
      origin: { session, agent, project, taint: lastTaint(records) },
      prompt: turns.findLast((turn) => turn.prompt)?.prompt ?? '',
      prompted: records.findLast(({ type }) => type === 'turn')?.at ?? 0,
      verdict,
      marks: badges.filter(({ kind }) => kind !== 'verdict').map(({ text }) => text),
    };
    // A second write within one tick of the file system's clock would leave the time as it is.
    if (Date.now() - info.updated > 100) known.set(session, { ...info, story });
    return story;
  } catch {
    return undefined;
  }
}
