// For each thing that a session changed: the value to go back to, and the values that the session gave it since.
import { isWithin } from '../paths.ts';
import {
  changesBetween,
  isGitObject,
  isRepository,
  isSame,
  keyOf,
  type Change,
  type Item,
  type Value,
} from './changes.ts';
import { readGit, type GitValues } from './git-state.ts';
import { walk, type Entry, type Roots, type TreeReader } from './tree.ts';

export interface Chain {
  item: Item;
  want: Value;
  /** The snapshot that `want` is from, and its place among the steps. */
  from: Roots;
  order: number;
  /** The last is what the session left. */
  own: Value[];
}

export interface Edit {
  before: Roots;
  after: Roots;
  changes: Change[];
}

/** Where someone else changed a thing between two steps, going back stops at their version. */
export function chainsOf(reader: TreeReader, edits: Edit[]): Chain[] {
  const wholes = edits.flatMap(({ changes }) =>
    changes.filter(({ kind }) => kind === 'repository').map(({ path }) => path),
  );
  wholes.sort((a, b) => a.length - b.length);
  const chains = new Map<string, Chain>();
  for (const [order, edit] of edits.entries()) {
    for (const { before, after, ...item } of asWholes(reader, edit, wholes)) {
      const chain = chains.get(keyOf(item));
      if (chain && [chain.want, ...chain.own].some((value) => matches(reader, item, value, before)))
        chain.own.push(after);
      else chains.set(keyOf(item), { item, want: before, from: edit.before, order, own: [after] });
    }
  }
  return [...chains.values()];
}

/**
 * A stored folder can turn into a gap, as when it becomes ignored, and no step then sees what happens below it.
 * Once the gap has gone, what the folder held and no longer holds went with it.
 */
export function withHidden(reader: TreeReader, chains: Chain[], valueNow: (item: Item) => Value): Chain[] {
  const all = new Map(chains.map((chain) => [keyOf(chain.item), chain]));
  for (const { item, want, own, from, order } of chains) {
    if (item.kind !== 'file' || want?.kind !== 'folder' || valueNow(item)?.kind === 'gap') continue;
    if (!own.some((value) => value?.kind === 'gap') || !own.includes(undefined)) continue;
    for (const { kind, path, before } of changesBetween(reader, { [item.path]: want }, {})) {
      const hidden = { kind, path };
      const chain = all.get(keyOf(hidden)) ?? { item: hidden, want: before, from, order, own: [] };
      all.set(keyOf(hidden), { ...chain, own: [...chain.own, undefined] });
    }
  }
  return [...all.values()];
}

/** Whether `value` is as good as `wanted`. */
export function matches(reader: TreeReader, { kind }: Item, wanted: Value, value: Value): boolean {
  if (kind === 'objects') {
    const objects = [...walk(reader.store, wanted as Entry, '')].filter(([path]) => isGitObject(path));
    return objects.every(([path]) => reader.below(value as Entry, path.slice(1)));
  }
  if (kind !== 'repository' || !(isRepository(wanted) || isRepository(value))) return isSame(wanted, value);
  return changesBetween(reader, { '/': wanted as Entry }, { '/': value as Entry }).length === 0;
}

/** Reads things' values in one snapshot. */
export function valuesIn(reader: TreeReader, roots: Roots): (item: Item) => Value {
  const read = new Map<string, GitValues | undefined>();
  return ({ kind, path, name = '' }) => {
    if (kind !== 'ref' && kind !== 'stash' && kind !== 'staged') {
      return reader.at(roots, kind === 'objects' ? `${path}/objects` : path);
    }
    if (!read.has(kind + path)) read.set(kind + path, readGit(reader, reader.at(roots, path), kind));
    const values = read.get(kind + path);
    return values ? values.get(name) : { kind: 'gap', why: 'unreadable' };
  };
}

/** A git directory that came or went is one thing throughout, since half of one is of no use. */
function asWholes(reader: TreeReader, { before, after, changes }: Edit, wholes: string[]): Change[] {
  const wholeOf = (change: Change): string | undefined => wholes.find((whole) => isWithin(change.path, whole));
  const touched = new Set(changes.flatMap((change) => wholeOf(change) ?? []));
  return [
    ...changes.filter((change) => !wholeOf(change)),
    ...[...touched].map((path): Change => ({
      kind: 'repository',
      path,
      before: reader.at(before, path),
      after: reader.at(after, path),
    })),
  ];
}
