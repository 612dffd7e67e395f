// The end of a long session, to show while the whole of it is being judged.
import fs from 'node:fs';
import type { SessionInfo } from '../journal/list.ts';
import { followJournal, readHeader } from '../journal/read.ts';
import type { Settings } from '../settings/settings.ts';
import { buildReview } from './model.ts';
import type { Review } from './view.ts';

/** A shorter journal is judged whole in no more time than this would take. */
const LONG_BYTES = 256 * 1024;
const TAIL_BYTES = 64 * 1024;
const TURN = '"type":"turn"';

/**
 * The latest turns, with the marks that need no earlier one: verdicts and secrets, but no blind edits and nothing
 * about the whole session. It has no turn if the last is itself long, and is undefined for a short session.
 */
export function glimpse(session: SessionInfo, settings: Settings): Review | undefined {
  const header = readHeader(session);
  if (fs.statSync(session.file).size < LONG_BYTES) return undefined;
  const bytes = fs.readFileSync(session.file);
  let [earlier, at] = [0, bytes.indexOf(TURN)];
  for (; at >= 0 && at < bytes.length - TAIL_BYTES; at = bytes.indexOf(TURN, at + 1)) earlier++;
  const tail = at < 0 ? [] : followJournal(session, bytes.lastIndexOf('\n', at) + 1)();
  const review = buildReview([header, ...tail], { ...settings, blindEdits: { enabled: false } });
  const turns = review.turns.map((turn) => ({
    ...turn,
    index: earlier + turn.index,
    // These details name turns by their numbers.
    badges: turn.settledLater ? turn.badges.map(({ detail, ...badge }) => badge) : turn.badges,
  }));
  return { ...review, turns, verdict: null, badges: [], assurances: [] };
}
