// What was happening when a snapshot was taken. The words come from the journal, where they are already redacted.
import { sessionById } from '../journal/list.ts';
import { readJournal } from '../journal/read.ts';
import type { JournalRecord } from '../journal/records.ts';
import { buildReview } from '../review/model.ts';
import type { TurnView } from '../review/view.ts';
import type { Snapshot } from './log.ts';

export interface Label {
  /** As the review numbers it. */
  turn: number | null;
  /** `start of turn 2`, `before rm -rf src`. Not yet safe for a terminal. */
  when: string;
}

/** A session's turns, as the review numbers them. */
export function turnsOf(session: string): TurnView[] {
  return turnsIn(journalOf(session));
}

/** Labels snapshots, reading each journal once. */
export function labeller(): (snapshot: Snapshot) => Label {
  const sessions = new Map<string, Map<string, Label>>();
  return (snapshot) => {
    const { id, log, session, turn, claim } = snapshot;
    if (log.undo) return { turn: null, when: snapshot === log.snapshots[0] ? 'before an undo' : 'after an undo' };
    const labels = sessions.get(session) ?? labelsIn(journalOf(session));
    sessions.set(session, labels);
    return labels.get(id) ?? { turn: null, when: turn ? 'start of a turn' : claim ? 'after a call' : 'between calls' };
  };
}

/** A snapshot is often several things at once. What came next says most about why to go back to it. */
function labelsIn(records: JournalRecord[]): Map<string, Label> {
  const labels = new Map<string, Label>();
  const before = new Map(records.flatMap((each) => (each.type === 'call' ? [[each.id, each.snapshot]] : [])));
  for (const { index: turn, snapshot, calls, changes } of turnsIn(records)) {
    const summaries = new Map(
      calls.map(({ id, tool, name, summary }) => [id, tool === 'shell' ? summary : `${name} ${summary}`]),
    );
    for (const { id, after } of changes) {
      labels.set(after, { turn, when: id ? `after ${summaries.get(id) ?? 'a call'}` : `end of turn ${turn}` });
    }
    for (const [id, summary] of summaries) labels.set(before.get(id) ?? '', { turn, when: `before ${summary}` });
    if (snapshot) labels.set(snapshot, { turn, when: `start of turn ${turn}` });
  }
  return labels;
}

function turnsIn(records: JournalRecord[]): TurnView[] {
  return records.length > 0 ? buildReview(records).turns : [];
}

function journalOf(id: string): JournalRecord[] {
  const session = sessionById(id);
  try {
    return session ? readJournal(session) : [];
  } catch {
    // A damaged journal costs the snapshots their labels, and must not stand in the way of an undo.
    return [];
  }
}
