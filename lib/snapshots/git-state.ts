// What a stored git directory means: its refs, stashes and staged files, however git happened to lay them out.
import { essenceOf, scanIndex, type IndexEntry } from './git-index.ts';
import { walk, type Entry, type TreeReader } from './tree.ts';

export type GitKind = 'ref' | 'stash' | 'staged';

/** `at` is when the file that holds it last changed. */
export type GitValue = { kind: 'text'; text: string; at: number };
export type GitValues = Map<string, GitValue>;

/** Remote-tracking refs describe another repository, and the stash has a list of its own. `..` is never a ref's. */
const NOT_OURS = /^refs\/(remotes\/|prefetch\/|stash$)|\.lock$|\.\./;

/** The files that each kind is read from. */
export const SOURCES: Record<GitKind, string[]> = {
  ref: ['HEAD', 'packed-refs', 'refs'],
  stash: ['logs/refs/stash', 'packed-refs', 'refs/stash'],
  staged: ['index'],
};

/** By ref, by stash commit (oldest first) or by path. Undefined when the snapshot cannot tell. */
export function readGit(reader: TreeReader, gitDir: Entry | undefined, kind: GitKind): GitValues | undefined {
  const sources = SOURCES[kind].map((name) => reader.below(gitDir, name));
  if (sources.some((entry) => entry?.kind === 'gap' || (entry?.kind === 'folder' && entry.gaps > 0))) return undefined;
  const values: GitValues = new Map();
  const bytesOf = (entry?: Entry): Buffer => (entry?.kind === 'file' ? reader.store.read(entry.id) : Buffer.of());
  const textOf = (entry?: Entry): string => bytesOf(entry).toString('latin1');
  const set = (name: string, text: string, from?: Entry): unknown =>
    values.set(name, { kind: 'text', text, at: from?.kind === 'file' ? from.at : 0 });

  const [first, packed, loose] = sources;
  if (kind === 'ref') {
    for (const [, id = '', name = ''] of textOf(packed).matchAll(/^([\da-f]+) (refs\/.*)$/gm)) {
      if (!NOT_OURS.test(name)) set(name, id, packed);
    }
    for (const [name, entry] of [['HEAD', first] as const, ...walk(reader.store, loose, 'refs')]) {
      if (entry?.kind === 'file' && !NOT_OURS.test(name)) set(name, textOf(entry).replace(/\n$/, ''), entry);
    }
  } else if (kind === 'stash') {
    // The list counts only while the ref is there.
    if (!loose && !textOf(packed).includes(' refs/stash\n')) return values;
    for (const [, id = '', rest = ''] of textOf(first).matchAll(/^[\da-f]+ ([\da-f]+) (.*)$/gm)) set(id, rest, first);
  } else if (first) {
    const index = readIndex(bytesOf(first));
    if (!index) return undefined;
    for (const entry of index.entries) {
      const stages = values.get(entry.name)?.text;
      set(entry.name, stages ? `${stages} ${essenceOf(entry)}` : essenceOf(entry), first);
    }
  }
  return values;
}

/** Undefined for a damaged or split index, which is then treated as any other file. */
export function readIndex(bytes: Buffer): { entries: IndexEntry[]; hashBytes: number } | undefined {
  const entries: IndexEntry[] = [];
  const index = scanIndex(bytes, (name, from, to) => entries.push({ name, head: bytes.subarray(from, to) }));
  return index && !index.split ? { entries, hashBytes: index.hashBytes } : undefined;
}
