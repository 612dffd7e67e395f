// The format of a log of snapshots: one JSON object a line.
import * as v from 'valibot';
import { statOf } from '../files.ts';
import { maybe, number, text, texts, time } from '../stored/fields.ts';
import { parseObject } from '../stored/files.ts';
import { BIRTHS, birthOf, type Births, relocator } from '../stored/places.ts';
import { toRaw } from './raw-path.ts';

const yes = v.optional(v.literal(true));
const path = v.pipe(text, v.startsWith('/'));
const hash = v.pipe(text, v.regex(/^[0-9a-f]{40}$/));

/** See `Entry` in tree.ts. Those below a root are stored under their hash, which vouches for them. */
const root = v.variant('kind', [
  v.object({ kind: v.literal('folder'), id: hash, size: number, gaps: number, repositories: number, mode: number }),
  v.object({ kind: v.literal('file'), id: hash, size: number, mode: number, at: number }),
  v.object({ kind: v.literal('link'), target: text, at: number }),
  v.object({ kind: v.literal('gap'), why: v.picklist(['large', 'full', 'unreadable', 'special', 'rebuilt']) }),
]);

/** What the session answers for while its calls run: every change, or only those at or under these raw paths. */
const claim = v.union([v.literal('all'), texts]);

const HEADER = v.object({
  type: v.literal('log'),
  at: time,
  project: v.object({ id: path, root: path, main: path, gitDir: v.optional(path), commonDir: v.optional(path) }),
  births: BIRTHS,
  undo: yes,
});

const LINE = v.variant('type', [
  v.object({
    type: v.literal('snapshot'),
    at: time,
    /** Spelled out, so that a lost line gives no other snapshot its id. */
    number: maybe.number,
    session: text,
    turn: yes,
    roots: v.record(path, v.optional(root)),
  }),
  /** In force until the next one. With `back`, which stored logs may have, it also holds for the turn so far. */
  v.object({ type: v.literal('claim'), at: time, claim: v.optional(claim), back: yes }),
  v.object({ type: v.literal('secrets'), at: time, places: v.array(v.tuple([hash, number, number])) }),
]);

export type Claim = v.InferOutput<typeof claim>;
export type Header = v.InferOutput<typeof HEADER>;
export type Line = v.InferOutput<typeof LINE>;

/** With each path as it is now. A damaged line is left out, and without its header a log is none. */
export function parseLog(file: string, text: string): { header: Header; lines: Line[] } | undefined {
  const [first = '', ...rest] = text.split('\n').filter(Boolean);
  const stored = parseObject(first);
  if (!v.is(HEADER, stored)) return undefined;
  const births = wentOnInAnother(file, stored.births) ? {} : stored.births;
  const relocate = relocator(births, toRaw);
  return {
    header: JSON.parse(relocator(births)(first)),
    lines: rest.map((line): unknown => parseObject(relocate(line))).filter((line) => v.is(LINE, line)),
  };
}

/** Whether the session put another folder in its project's place, so that its latest snapshots are of that one. */
function wentOnInAnother(file: string, births: Births = {}): boolean {
  return Object.entries(births).some(
    ([folder, birth]) =>
      birthOf(folder) !== birth && (statOf(folder)?.birthtimeNs ?? Infinity) < (statOf(file)?.mtimeNs ?? 0),
  );
}
