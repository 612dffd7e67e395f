// Where in the stored objects a secret's value lies. A session knows the values, which are never stored apart from the
// files that hold them. A later review may not, as when a variable is gone, and reads them back from these places.
import { Recent } from '../marks/recent.ts';
import type { Finder } from '../secrets/finder.ts';
import { MissingObject, type Store } from './store.ts';
import { readStored, type Entry, type Roots } from './tree.ts';

/** An object, which is a file's contents or a folder's names, and a range of its bytes. */
export type SecretPlace = [object: string, start: number, end: number];

/** No larger file is shown in a diff. */
export const MOST_SHOWN_BYTES: number = 1024 * 1024;

/** For how many values each object was searched, on the way to a snapshot. One edit's new side is the next one's old. */
const searchedFor = new WeakMap<Roots, Recent<number>>();

/** The places in whatever differs between two snapshots, on either side. */
export function secretPlaces(store: Store, from: Roots, to: Roots, finder: Finder): SecretPlace[] {
  if (finder.size === 0) return [];
  const places: SecretPlace[] = [];
  const searched = searchedFor.get(from) ?? new Recent<number>(1024);
  searchedFor.set(to, searched);
  const search = (entry: Entry | undefined): void => {
    if (entry?.kind !== 'folder' && !(entry?.kind === 'file' && entry.size <= MOST_SHOWN_BYTES)) return;
    if (searched.get(entry.id) === finder.size) return;
    searched.set(entry.id, finder.size);
    const bytes = store.read(entry.id);
    if (bytes.includes(0)) return;
    for (const stretch of finder.stretchesIn(bytes.toString())) {
      const start = bytes.indexOf(stretch);
      if (start >= 0) places.push([entry.id, start, start + Buffer.byteLength(stretch)]);
    }
  };
  const compare = (a: Entry | undefined, b: Entry | undefined): void => {
    if (idOf(a) === idOf(b)) return;
    [a, b].forEach(search);
    const [left, right] = [readStored(store, a), readStored(store, b)];
    const isGit = [a, b].some((each) => each?.kind === 'folder' && each.git);
    for (const name of new Set([...left.keys(), ...right.keys()]))
      if (!isGit || name !== 'objects') compare(left.get(name), right.get(name));
  };
  for (const root of Object.keys({ ...from, ...to })) unlessPruned(() => compare(from[root], to[root]));
  return places;
}

/** Undefined once the object has been pruned, with all that could show it. */
export function textAt(store: Store, [object, start, end]: SecretPlace): string | undefined {
  return unlessPruned(() => store.read(object).toString('utf8', start, end));
}

export function unlessPruned<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof MissingObject) return undefined;
    throw error;
  }
}

function idOf(entry: Entry | undefined): string | undefined {
  return entry && 'id' in entry ? entry.id : undefined;
}
