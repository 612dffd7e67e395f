// A stored folder is a listing of entries, kept under its hash. Snapshots share every folder that did not change.
import { isWithin } from '../paths.ts';
import { diskSize, type Store } from './store.ts';

/** Why something is not stored. `special` is a FIFO, socket or device; `rebuilt` is a build's output. */
export type Why = 'large' | 'full' | 'unreadable' | 'special' | 'rebuilt';

/** `at` is the change time. `stamp` is left out while a later write could still get the same one. */
export type FileEntry = { kind: 'file'; id: string; size: number; mode: number; at: number; stamp?: string };
/** `size`, `gaps` and `repositories` count everything below. `git` marks a git directory. */
export type FolderEntry = {
  kind: 'folder';
  id: string;
  size: number;
  gaps: number;
  repositories: number;
  mode: number;
  git?: true;
};
export type Entry =
  FileEntry | FolderEntry | { kind: 'link'; target: string; at: number } | { kind: 'gap'; why: Why; stamp?: string };

export type Listing = Map<string, Entry>;

/** What a snapshot holds, by raw absolute path: the working tree, and its git directory where that lies outside. */
export type Roots = Record<string, Entry | undefined>;

type Next = (name: string, old: Entry | undefined) => Entry | undefined;

/** A longer listing is split by a hash of the names, so that one edit rewrites little of it. */
const MOST_ENTRIES = 512;
/** No name holds a slash, so one marks a part of a split listing. */
const PART = '/';

/** Empty for anything but a folder. */
export function readListing(store: Store, entry: Entry | undefined): Listing {
  const stored = readStored(store, entry);
  return isSplit(stored) ? new Map([...stored.values()].flatMap((part) => [...readStored(store, part)])) : stored;
}

/** A folder's own object, in which the parts of a split listing are folders too. */
export function readStored(store: Store, entry: Entry | undefined): Listing {
  return new Map(entry?.kind === 'folder' ? JSON.parse(store.read(entry.id).toString('latin1')) : []);
}

function writeListing(store: Store, listing: Listing): FolderEntry {
  if (listing.size <= MOST_ENTRIES) return writeStored(store, listing);
  const parts: Listing = new Map();
  for (const [part, names] of byPart(listing.keys())) {
    parts.set(part, writeStored(store, new Map(names.map((name) => [name, listing.get(name) as Entry]))));
  }
  return writeStored(store, parts);
}

/** Stores a folder that holds what `next` makes of these names, one part at a time. It is `old` if nothing differs. */
export function rewriteListing(store: Store, old: Entry | undefined, names: string[], next: Next): FolderEntry {
  const rewrite = (was: Entry | undefined, before: Listing, keys: Iterable<string>, make: Next): FolderEntry => {
    const listing: Listing = new Map();
    for (const key of keys) {
      const entry = make(key, before.get(key));
      if (entry) listing.set(key, entry);
    }
    const same = listing.size === before.size && [...listing].every(([key, entry]) => entry === before.get(key));
    return same && was?.kind === 'folder' ? was : writeStored(store, listing);
  };
  if (names.length <= MOST_ENTRIES) return rewrite(old, readListing(store, old), names, next);
  const [stored, parts] = [readStored(store, old), byPart(names)];
  return rewrite(old, stored, parts.keys(), (key, part) =>
    rewrite(part, partIn(store, stored, key), parts.get(key) ?? [], next),
  );
}

/** The folder with the named entries replaced by what `next` makes of them. */
export function updateListing(store: Store, folder: FolderEntry, names: string[], next: Next): FolderEntry {
  const update = (listing: Listing, keys: Iterable<string>, make: Next): boolean => {
    let changed = false;
    for (const key of keys) {
      const entry = make(key, listing.get(key));
      changed ||= entry !== listing.get(key);
      if (entry) listing.set(key, entry);
      else listing.delete(key);
    }
    return changed;
  };
  const stored = readStored(store, folder);
  if (!isSplit(stored))
    return update(stored, names, next) ? { ...folder, ...writeListing(store, stored), mode: folder.mode } : folder;
  const parts = byPart(names);
  const changed = update(stored, parts.keys(), (key, part) => {
    const listing = readStored(store, part);
    if (!update(listing, parts.get(key) ?? [], next)) return part;
    return listing.size > 0 ? writeStored(store, listing) : undefined;
  });
  return changed ? { ...folder, ...writeStored(store, stored), mode: folder.mode } : folder;
}

/** The names under which two folders may differ, with what each holds there. */
export function* pairs(store: Store, a?: Entry, b?: Entry): Generator<[string, Entry | undefined, Entry | undefined]> {
  if (a?.kind === 'folder' && b?.kind === 'folder' && a.id === b.id) return;
  const [left, right] = [readStored(store, a), readStored(store, b)];
  if (!isSplit(left) && !isSplit(right)) return yield* pairsIn(left, right);
  const keys = [...left.keys(), ...right.keys()].map((key) => (key.startsWith(PART) ? key : partOf(key)));
  for (const key of new Set(keys)) {
    const [x, y] = [left.get(key), right.get(key)];
    if (x?.kind === 'folder' && y?.kind === 'folder' && x.id === y.id) continue;
    yield* pairsIn(partIn(store, left, key), partIn(store, right, key));
  }
}

function* pairsIn(left: Listing, right: Listing): ReturnType<typeof pairs> {
  for (const name of new Set([...left.keys(), ...right.keys()])) yield [name, left.get(name), right.get(name)];
}

/** The entries that belong in one part, whether or not the folder is split. */
function partIn(store: Store, stored: Listing, key: string): Listing {
  return isSplit(stored)
    ? readStored(store, stored.get(key))
    : new Map([...stored].filter(([name]) => partOf(name) === key));
}

/** Everything below a folder, parents first, as far as `enter` lets it go. */
export function* walk(
  store: Store,
  folder: Entry | undefined,
  path: string,
  enter: (entry: FolderEntry) => boolean = () => true,
): Generator<[string, Entry]> {
  for (const [name, entry] of readListing(store, folder)) {
    yield [`${path}/${name}`, entry];
    if (entry.kind === 'folder' && enter(entry)) yield* walk(store, entry, `${path}/${name}`, enter);
  }
}

/** Looks up many paths, reading each folder once. */
export class TreeReader {
  private readonly listings = new Map<string, Listing>();

  constructor(readonly store: Store) {}

  /** What a snapshot holds at a raw absolute path. Below a gap, it is that gap. */
  at(roots: Roots, path: string): Entry | undefined {
    const root = Object.keys(roots).find((each) => isWithin(path, each));
    return root === undefined ? undefined : this.below(roots[root], path.slice(root.length + 1));
  }

  below(folder: Entry | undefined, relative: string): Entry | undefined {
    let entry = folder;
    for (const name of relative ? relative.split('/') : []) {
      if (entry?.kind === 'gap') break;
      const stored = this.stored(entry);
      entry = (isSplit(stored) ? this.stored(stored.get(partOf(name))) : stored).get(name);
    }
    return entry;
  }

  private stored(entry: Entry | undefined): Listing {
    const id = entry?.kind === 'folder' ? entry.id : '';
    const listing = this.listings.get(id) ?? readStored(this.store, entry);
    this.listings.set(id, listing);
    return listing;
  }
}

/** Pruning removes a snapshot's top folders first, so the rest is there if they are. */
export function isStored(store: Store, roots: Roots): boolean {
  return Object.values(roots).every((entry) => entry?.kind !== 'folder' || store.has(entry.id));
}

/** What an entry takes in the store. */
export function weightOf(entry: Entry | undefined): number {
  return entry?.kind === 'file' ? diskSize(entry.size) : entry?.kind === 'folder' ? entry.size : 0;
}

/** Whether deleting the entry would lose something. */
export function isLoss(entry: Entry | undefined): entry is Entry & { kind: 'gap' } {
  return entry?.kind === 'gap' && entry.why !== 'rebuilt' && entry.why !== 'special';
}

function writeStored(store: Store, listing: Listing): FolderEntry {
  const entries = [...listing].sort(([a], [b]) => (a < b ? -1 : 1));
  const bytes = Buffer.from(JSON.stringify(entries), 'latin1');
  let [size, gaps, repositories] = [diskSize(bytes.length), 0, 0];
  for (const entry of listing.values()) {
    size += weightOf(entry);
    gaps += entry.kind === 'folder' ? entry.gaps : Number(isLoss(entry));
    if (entry.kind === 'folder') repositories += entry.git ? 1 : entry.repositories;
  }
  return { kind: 'folder', id: store.put(bytes), size, gaps, repositories, mode: 0 };
}

function isSplit(stored: Listing): boolean {
  return stored.keys().next().value?.startsWith(PART) ?? false;
}

function byPart(names: Iterable<string>): Map<string, string[]> {
  const parts = new Map<string, string[]>();
  for (const name of names) {
    const part = partOf(name);
    const others = parts.get(part) ?? [];
    others.push(name);
    // The part of the last name comes last.
    parts.delete(part);
    parts.set(part, others);
  }
  return parts;
}

function partOf(name: string): string {
  let hash = 0;
  for (let at = 0; at < name.length; at++) hash = (hash * 31 + name.charCodeAt(at)) % 65_521;
  return PART + (hash % 128);
}
