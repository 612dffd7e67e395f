// A turn's diff as rows, and the comment that points at one of them.
import type { JournalRecord } from '../journal/records.ts';
import { projectRelative } from '../paths.ts';
import { type FileDiff, turnDiff } from '../snapshots/diff.ts';
import { visible } from '../terminal/sanitise.ts';
import type { TurnView } from './view.ts';
import { OMITTED } from './words.ts';

export interface DiffFile {
  path: string;
  change: FileDiff['change'];
  blind: boolean;
  added: number;
  removed: number;
}

export interface DiffRow {
  kind: 'file' | 'hunk' | 'note' | 'added' | 'removed' | 'same';
  file: DiffFile;
  text: string;
  /** In the new file, or for a removed line in the old one. */
  line?: number;
  /** The hunk's lines, each with its sign, and this row's place among them. */
  quote?: { lines: string[]; at: number };
}

const KINDS: Readonly<Record<string, DiffRow['kind']>> = { '+': 'added', '-': 'removed', ' ': 'same' };
const QUOTED = { around: 3, most: 20, columns: 200 };

export function diffRows(records: JournalRecord[], turn: TurnView, project: string): DiffRow[] {
  const changed = new Map(turn.changed.map((file) => [file.path, file]));
  const rows: DiffRow[] = [];
  const begin = (path: string, change: DiffFile['change']): DiffFile => {
    const file = { path, change, blind: changed.get(path)?.blind ?? false, added: 0, removed: 0 };
    changed.delete(path);
    rows.push({ kind: 'file', file, text: path });
    return file;
  };
  for (const { path, change, hunks, omitted, mode } of turnDiff(records, turn.changes)) {
    const file = begin(projectRelative(path, project), change);
    if (mode) rows.push({ kind: 'note', file, text: `Mode ${mode.before.toString(8)} to ${mode.after.toString(8)}.` });
    if (omitted) rows.push({ kind: 'note', file, text: OMITTED[omitted] });
    for (const { oldStart, oldLines, newStart, newLines, lines } of hunks) {
      const text = `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`;
      rows.push({ kind: 'hunk', file, text, line: newStart, quote: { lines, at: -1 } });
      let [old, now] = [oldStart, newStart];
      for (const [at, signed] of lines.entries()) {
        const kind = KINDS[signed.charAt(0)] ?? 'note';
        const line = kind === 'note' ? undefined : kind === 'removed' ? old : now;
        rows.push({ kind, file, text: signed.slice(1), line, quote: { lines, at } });
        if (kind === 'removed' || kind === 'same') old++;
        if (kind === 'added' || kind === 'same') now++;
        if (kind === 'added' || kind === 'removed') file[kind]++;
      }
    }
  }
  const recorded = new Set(
    turn.changes.flatMap(({ files }) => files.map(({ path }) => projectRelative(path, project))),
  );
  for (const path of [...changed.keys()]) {
    const text = recorded.has(path) ? 'It ended the turn as it began it.' : 'No snapshot holds this change.';
    rows.push({ kind: 'note', file: begin(path, 'modified'), text });
  }
  return rows;
}

/** `src/cart.js:40` */
export function placeOfRow({ file, line, kind }: DiffRow): string {
  return `${file.path}${line ? `:${line}` : ''}${kind === 'removed' ? ' (removed)' : ''}`;
}

/** The person's words first, then the lines that they are about, quoted so that they read as code. */
export function commentOn(row: DiffRow, comment: string): string {
  const { lines = [], at = 0 } = row.quote ?? {};
  const near =
    at < 0 ? lines.slice(0, QUOTED.most) : lines.slice(Math.max(0, at - QUOTED.around), at + QUOTED.around + 1);
  const quoted = near.map((line) => `> ${line.slice(0, QUOTED.columns).split('\t').map(visible).join('\t')}`);
  return [`About ${visible(placeOfRow(row))}: ${comment.trim()}`, ...quoted].join('\n');
}
