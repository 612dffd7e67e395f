// A working tree's snapshots, for `tori snapshots`.
import { count } from '../cli/output.ts';
import { dateAndTime, oneRow } from '../review/words.ts';
import type { Paint } from '../terminal/colour.ts';
import { clip, pad, widthOf } from '../terminal/columns.ts';
import { visible } from '../terminal/sanitise.ts';
import { censorOf } from './censor.ts';
import { changesBetween } from './changes.ts';
import { changedFiles } from './files-changed.ts';
import { logsAround } from './find.ts';
import { gapsIn, leftOutOf } from './gaps.ts';
import { labeller, type Label } from './labels.ts';
import type { Snapshot } from './log.ts';
import { loadLimits, megabytes } from './rules.ts';
import { unlessPruned } from './secret-places.ts';
import { isStored, TreeReader } from './tree.ts';

export interface SnapshotRow extends Label {
  id: string;
  /** Milliseconds since 1970. */
  at: number;
  /** Null for an undo's. */
  session: string | null;
  /** How many files differ in the next snapshot of the same run. */
  changedNext: number;
  /** How many files and folders it could not hold. */
  leftOut: number;
}

/** Newest first. */
export function listSnapshots(folder: string): Snapshot[] {
  return logsAround(folder)
    .flatMap(({ store, snapshots }) => snapshots.filter(({ roots }) => isStored(store, roots)).reverse())
    .sort((a, b) => b.at - a.at);
}

export function rowsOf(snapshots: Snapshot[]): SnapshotRow[] {
  const label = labeller();
  return snapshots.map((snapshot) => {
    const { id, at, session, roots, log } = snapshot;
    const next = log.snapshots[log.snapshots.indexOf(snapshot) + 1]?.roots ?? roots;
    const changes = unlessPruned(() => changesBetween(new TreeReader(log.store), roots, next, { staged: false }));
    return {
      id,
      at,
      session: log.undo ? null : session,
      ...label(snapshot),
      changedNext: changedFiles(changes ?? []).length,
      leftOut: gapsIn(roots),
    };
  });
}

export function rowsText(rows: SnapshotRow[], paint: Paint, width: number): string[] {
  const idWidth = Math.max(...rows.map(({ id }) => id.length));
  const headings = rows.map(
    ({ session, at }) => `${session ? `Session ${visible(session)}` : 'tori undo'}, ${dateAndTime(at).split(' ')[0]}`,
  );
  const thens = rows.map(({ changedNext }) => (changedNext > 0 ? `  then ${count(changedNext, 'file')} changed` : ''));
  const room = Math.max(20, width - 2 - idWidth - '  00:00  '.length - Math.max(...thens.map(({ length }) => length)));
  const texts = rows.map(({ when }) => clip(visible(oneRow(when)), room));
  const textWidth = Math.max(...texts.map(widthOf));
  return rows.flatMap(({ id, at }, index) => {
    const heading = headings[index] !== headings[index - 1] && headings[index];
    const time = `  ${dateAndTime(at).split(' ')[1]}  `;
    const [text = '', then] = [texts[index], thens[index]];
    return [
      ...(heading ? [paint('bold', heading)] : []),
      `  ${paint('cyan', pad(id, idWidth))}${paint('dim', time)}${then ? pad(text, textWidth) + paint('dim', then) : text}`,
    ];
  });
}

/** The store's size, and what the snapshot left out. */
export function storeText({ log, roots }: Snapshot): string[] {
  const { store, project } = log;
  const censor = censorOf(project.root);
  censor.learnPlaces(log);
  const size = `The store holds ${megabytes(store.usage())} of at most ${megabytes(loadLimits().storeBytes)}.`;
  const leftOut = unlessPruned(() => leftOutOf(store, roots, project.root));
  return leftOut ? [size, visible(censor.redactName(leftOut))] : [size];
}
