// What a turn changed, line by line, for the review.
import { structuredPatch, type StructuredPatchHunk } from 'diff';
import type { ChangeRecord, JournalRecord } from '../journal/records.ts';
import { changesBetween, isSame, type Value } from './changes.ts';
import { type Censor, censorOf } from './censor.ts';
import { changedFiles, type ChangedFile } from './files-changed.ts';
import { snapshotFinder } from './find.ts';
import { toText } from './raw-path.ts';
import { MOST_SHOWN_BYTES, unlessPruned } from './secret-places.ts';
import type { Store } from './store.ts';
import { isStored, TreeReader } from './tree.ts';

const MOST_EDITS = 2000;
/** For a whole turn. Files past it are named only. */
const MOST_TURN_BYTES = 32 * MOST_SHOWN_BYTES;

export interface FileDiff {
  /** Absolute. */
  path: string;
  change: 'added' | 'modified' | 'deleted';
  ignored?: boolean;
  /** Each line starts with a space, `+`, `-` or `\`. Lines are redacted, but not yet safe for a terminal. */
  hunks: StructuredPatchHunk[];
  /** Why the file is only named. */
  omitted?: 'secret' | 'binary' | 'too-large' | 'pruned';
  mode?: { before: number; after: number };
}

/** One file's changes in a turn. There are several edits when someone else changed it between two calls. */
interface History {
  facts: ChangeRecord['files'];
  edits: (ChangedFile & { store: Store })[];
}

/** `records` is the session's journal, and `turn` the part of it to show. */
export function turnDiff(records: JournalRecord[], turn: JournalRecord[]): FileDiff[] {
  const root = records.find((record) => record.type === 'session')?.project ?? process.cwd();
  const censor = censorOf(root);
  const find = snapshotFinder();
  const histories = new Map<string, History>();
  let compared: ChangeRecord | undefined;
  let edits: Map<string, History['edits']> | undefined;

  for (const record of turn.filter((each) => each.type === 'change')) {
    const [before, after] = [find(record.before), find(record.after)];
    // A large change comes as many records.
    const isSameChange = compared?.before === record.before && compared.after === record.after;
    compared = record;
    if (!isSameChange)
      edits = unlessPruned(() => {
        const store = before?.log.store;
        if (!store || !after || ![before, after].every(({ roots }) => isStored(store, roots))) return undefined;
        for (const { roots } of [before, after]) censor.learn(store, roots);
        censor.learnPlaces(after.log);
        const changes = changesBetween(new TreeReader(store), before.roots, after.roots, { staged: false });
        // The journal's names are redacted, and several files may go by one.
        const byName = new Map<string, History['edits']>();
        for (const file of changedFiles(changes)) {
          const name = censor.redactName(file.path);
          byName.set(name, [...(byName.get(name) ?? []), { ...file, store }]);
        }
        return byName;
      });
    for (const fact of record.files) {
      const history = histories.get(fact.path) ?? { facts: [], edits: [] };
      histories.set(fact.path, history);
      history.facts.push(fact);
      const [edit, last] = [edits?.get(censor.redactName(fact.path))?.shift(), history.edits.at(-1)];
      if (edit && last && isSame(last.after, edit.before)) last.after = edit.after;
      else if (edit) history.edits.push(edit);
    }
  }

  const allowance = { bytes: MOST_TURN_BYTES };
  return [...histories]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([path, history]) => describe(path, history, censor, allowance) ?? []);
}

function describe(
  path: string,
  { facts, edits }: History,
  censor: Censor,
  allowance: { bytes: number },
): FileDiff | undefined {
  const [was, is] = [facts[0]?.change !== 'added', facts.at(-1)?.change !== 'deleted'];
  if ((!was && !is) || (edits.length > 0 && edits.every(({ before, after }) => isSame(before, after))))
    return undefined;
  const diff: FileDiff = { path, change: !was ? 'added' : is ? 'modified' : 'deleted', hunks: [] };
  if (facts.at(-1)?.ignored) diff.ignored = true;
  const [first, last] = [edits[0]?.before, edits.at(-1)?.after];
  if (first?.kind === 'file' && last?.kind === 'file' && first.mode !== last.mode) {
    diff.mode = { before: first.mode, after: last.mode };
  }
  const sides = edits.flatMap(({ before, after }) => [before, after]);
  if (censor.hides(path, sides) || edits.some((edit) => censor.hides(edit.path, [])))
    return { ...diff, omitted: 'secret' };
  if (edits.length === 0) return { ...diff, omitted: 'pruned' };
  const sizes = sides.map((side) => (side?.kind === 'file' ? side.size : side?.kind === 'gap' ? Infinity : 0));
  if (sizes.some((size) => size > Math.min(MOST_SHOWN_BYTES, allowance.bytes)))
    return { ...diff, omitted: 'too-large' };
  allowance.bytes -= sizes.reduce((sum, size) => sum + size);

  for (const { store, before, after } of edits) {
    const texts = unlessPruned(() => [textOf(store, before), textOf(store, after)]);
    if (!texts) return { ...diff, hunks: [], omitted: 'pruned' };
    if (texts.some((text) => text.includes('\0'))) return { ...diff, hunks: [], omitted: 'binary' };
    const [a = '', b = ''] = texts.map((text) => censor.redact(text));
    // Searching a file that is all new or all gone is quick, however long it is.
    const patch = structuredPatch('', '', a, b, '', '', { context: 3, maxEditLength: a && b ? MOST_EDITS : Infinity });
    if (!patch) return { ...diff, hunks: [], omitted: 'too-large' };
    diff.hunks.push(...patch.hunks);
  }
  return diff;
}

function textOf(store: Store, value: Value): string {
  if (value?.kind === 'link') return `a link to ${toText(value.target)}\n`;
  return value?.kind === 'file' ? store.read(value.id).toString() : '';
}
