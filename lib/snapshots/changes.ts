// The differences between two snapshots, as things that can each be put back on their own.
import path from 'node:path';
import { readGit, SOURCES, type GitKind, type GitValue } from './git-state.ts';
import type { Claim } from './log.ts';
import { pairs, type Entry, type Roots, type TreeReader } from './tree.ts';

export interface Item {
  /**
   * A `file` is any path in the working tree, and a `git-file` one in a git directory, such as its config.
   * A `repository` is a git directory that came or went as a whole. `objects` are git objects that were deleted.
   */
  kind: 'file' | 'git-file' | 'repository' | 'objects' | GitKind;
  /** Raw and absolute. For all but the files, the git directory. */
  path: string;
  /** The ref, the stash's commit or the staged path. */
  name?: string;
}

export type Value = Entry | GitValue | undefined;

export interface Change extends Item {
  before: Value;
  after: Value;
}

/** Files in a git directory that git rewrites in passing, or that are read for their meaning. */
const GIT_NOISE =
  /^(HEAD|packed-refs|refs|index|logs|objects|lfs|reftable|info\/refs|(FETCH|ORIG)_HEAD|AUTO_MERGE|\w+_EDITMSG|gc\.\w+|fsmonitor.*)$|\.lock$/;

/** Parents come before their children. Comparing two indexes is the one slow part, so it can be left out. */
export function changesBetween(...args: Parameters<typeof eachChange>): Change[] {
  return [...eachChange(...args)];
}

/** The same, holding none of them in memory. */
export function* eachChange(reader: TreeReader, from: Roots, to: Roots, { staged = true } = {}): Generator<Change> {
  for (const root of Object.keys({ ...from, ...to })) yield* compare(reader, root, from[root], to[root], staged);
}

/** The same, within one path that lies in the git directory `gitDir`, or in none. */
function* compare(
  reader: TreeReader,
  path: string,
  before: Entry | undefined,
  after: Entry | undefined,
  staged: boolean,
  gitDir?: string,
): Generator<Change> {
  if (gitDir && GIT_NOISE.test(path.slice(gitDir.length + 1))) return;
  if (isRepository(before) !== isRepository(after)) return yield { kind: 'repository', path, before, after };
  if (!isSame(before, after)) yield { kind: gitDir ? 'git-file' : 'file', path, before, after };
  // Nothing is known of what lies below a gap, so nothing there counts as added or deleted.
  if (before?.kind === 'gap' || after?.kind === 'gap') return;
  if (isRepository(before)) yield* compareGit(reader, path, before, after, staged);
  for (const [name, a, b] of pairs(reader.store, before, after)) {
    yield* compare(reader, `${path}/${name}`, a, b, staged, isRepository(before) ? path : gitDir);
  }
}

function* compareGit(
  reader: TreeReader,
  path: string,
  from: Entry | undefined,
  to: Entry | undefined,
  staged: boolean,
): Generator<Change> {
  const sides = (name: string): [Entry | undefined, Entry | undefined] => [
    reader.below(from, name),
    reader.below(to, name),
  ];
  for (const kind of ['ref', 'stash', ...(staged ? (['staged'] as const) : [])] as const) {
    if (SOURCES[kind].every((name) => idOf(sides(name)[0]) === idOf(sides(name)[1]))) continue;
    const [a, b] = [readGit(reader, from, kind), readGit(reader, to, kind)];
    if (a && b) {
      for (const name of new Set([...a.keys(), ...b.keys()])) {
        if (!isSame(a.get(name), b.get(name))) yield { kind, path, name, before: a.get(name), after: b.get(name) };
      }
    } else if (kind === 'staged') {
      const [before, after] = sides('index');
      yield { kind: 'git-file', path: `${path}/index`, before, after };
    }
  }
  const [before, after] = sides('objects');
  let isLoss = false;
  for (const object of compare(reader, '', before, after, false)) {
    if (!isGitObject(object.path)) continue;
    // Packing replaces objects with others. Only a plain loss is a change.
    if (!object.before) return;
    isLoss ||= !object.after;
  }
  if (isLoss) yield { kind: 'objects', path, before, after };
}

/** For a path below `objects`, starting with a slash. */
export function isGitObject(file: string): boolean {
  return /^\/([\da-f]{2}\/[\da-f]{38,}|pack\/pack-[\da-f]+\.(pack|idx|mtimes|promisor))$/.test(file);
}

/** Folders are the same when their modes are: what they hold is compared on its own. */
export function isSame(a: Value, b: Value): boolean {
  return signatureOf(a) === signatureOf(b);
}

export function isRepository(value: Value): value is Entry & { kind: 'folder' } {
  return value?.kind === 'folder' && value.git === true;
}

/** Tells whether a claim covers a change. A new file brings its new folders with it. */
export function claimedBy(claim: Claim): (change: Change) => boolean {
  if (claim === 'all') return () => true;
  const named = new Set(claim);
  const folders = new Set(claim.flatMap(lineOf));
  return (change) =>
    (isFolderChange(change) && folders.has(change.path)) || lineOf(change.path).some((each) => named.has(each));
}

/** Whether it is only a build's output, or a socket, that came or went. */
export function isIncidental({ before, after }: Change): boolean {
  return [before, after].every((value) => !value || (value.kind === 'gap' && /rebuilt|special/.test(value.why)));
}

export function keyOf({ kind, path, name = '' }: Item): string {
  return `${kind}\0${path}\0${name}`;
}

function isFolderChange({ kind, before, after }: Change): boolean {
  return kind.endsWith('file') && (before?.kind === 'folder' || after?.kind === 'folder');
}

/** All that counts of a value when it is compared. */
export function signatureOf(value: Value): string {
  switch (value?.kind) {
    case 'file':
      return `file ${value.id} ${value.mode}`;
    case 'folder':
      return `folder ${value.mode}`;
    case 'link':
      return `link ${value.target}`;
    case 'gap':
      return `gap ${value.why} ${value.stamp}`;
    case 'text':
      return `text ${value.text}`;
    default:
      return '';
  }
}

function idOf(entry: Entry | undefined): string | undefined {
  return entry && 'id' in entry ? entry.id : undefined;
}

/** A path and the folders above it. */
function lineOf(file: string): string[] {
  return file === '/' ? [] : [file, ...lineOf(path.dirname(file))];
}
