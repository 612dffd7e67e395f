// Brings a stored tree up to date with the disk. It reads bytes and runs nothing, and holds no tree in memory.
import fs, { type Stats } from 'node:fs';
import { codeOf } from '../errors.ts';
import { onDisk } from './raw-path.ts';
import { UNFINISHED, type Rules, type Zone } from './rules.ts';
import { BLOCK, diskSize, using, type Store } from './store.ts';
import { rewriteListing, updateListing, weightOf, type Entry } from './tree.ts';

const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
/** Copying this much takes about as long as storing one more file. */
const BYTES_PER_FILE = 30_000;
const GIT_OBJECT = /\/objects\/([\da-f]{2}\/[\da-f]{38,}|pack\/pack-[\da-f]+\.pack)$/;

/** Where to look: at `all` of a path, or only at some names below it. */
export interface Suspects {
  all: boolean;
  below: Map<string, Suspects>;
}

export interface ScanHooks {
  /** Called before a folder is listed. */
  entering(folder: string): void;
  /** Stands around the opening and reading of a file. */
  reading<Result>(file: string, read: () => Result): Result;
  /** Told of work about to be done, counted in small files. */
  working(amount: number): void;
}

export class Scanner {
  /** How many more bytes the snapshot may hold. */
  room = 0;
  /** Whether to make sure that an unchanged file's bytes are still in the store. */
  doubtStore = true;
  /** Folders that an edit to an ignore file or to the index could bring in or leave out. */
  readonly borderline = new Set<string>();
  /** Files with a second name, through which they can change without an event here. */
  readonly hardLinked = new Set<string>();
  /** What a killed undo left behind. */
  readonly litter = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly rules: Rules,
    private readonly hooks: ScanHooks,
  ) {}

  /** The entry for a path now. It is `old` itself when nothing was found to differ. */
  update(path: string, old: Entry | undefined, suspects: Suspects, outer: Zone = 'work'): Entry | undefined {
    if (!suspects.all && old?.kind === 'folder') {
      const zone = this.rules.zoneOf(path, outer);
      return updateListing(this.store, old, historyLast([...suspects.below.keys()]), (name, entry) =>
        this.update(`${path}/${name}`, entry, suspects.below.get(name) as Suspects, zone),
      );
    }
    this.room += weightOf(old);
    return this.scan(path, old, suspects, outer);
  }

  private scan(path: string, old: Entry | undefined, suspects: Suspects | undefined, outer: Zone): Entry | undefined {
    if (path.endsWith(`/${UNFINISHED}`)) this.litter.add(path);
    if (this.rules.isOwn(path)) return undefined;
    try {
      const stats = fs.lstatSync(onDisk(path), { throwIfNoEntry: false });
      if (!stats) return undefined;
      const zone = stats.isDirectory() ? this.rules.zoneOf(path, outer) : outer;
      if (stats.isDirectory() && outer === 'work' && this.rules.mayBeRebuilt(path)) this.borderline.add(path);
      const why = this.rules.leftOut(path, stats, zone);
      if (why) return why === 'large' ? { kind: 'gap', why, stamp: stampOf(stats) } : { kind: 'gap', why };
      if (stats.isSymbolicLink()) {
        return { kind: 'link', target: fs.readlinkSync(onDisk(path), 'latin1'), at: stats.ctimeMs };
      }
      const bytes = stats.isFile() ? diskSize(stats.size) : BLOCK;
      if (!this.rules.fits(path, zone, bytes, this.room)) return { kind: 'gap', why: 'full' };
      this.room -= bytes;
      if (stats.isDirectory()) return this.scanFolder(path, old, suspects, zone, stats);
      if (stats.nlink > 1 && zone !== 'git') this.hardLinked.add(path);
      // Git touches a pack to keep it fresh, but an object's name fixes its bytes.
      const fixed = zone === 'git' && GIT_OBJECT.test(path);
      const same =
        old?.kind === 'file' && old.size === stats.size && (fixed || (!suspects?.all && isUnchanged(old, stats)));
      return same && (!this.doubtStore || this.store.has(old.id, old.size)) ? old : this.readFile(path);
    } catch (error) {
      // A failure of the store itself must stop the snapshot.
      const where = (error as NodeJS.ErrnoException).path;
      if (where === undefined || where.startsWith(this.store.folder)) throw error;
      return ['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '') ? undefined : { kind: 'gap', why: 'unreadable' };
    }
  }

  private scanFolder(
    path: string,
    old: Entry | undefined,
    suspects: Suspects | undefined,
    zone: Zone,
    stats: Stats,
  ): Entry {
    this.hooks.entering(path);
    const names = fs.readdirSync(onDisk(path), 'latin1');
    this.hooks.working(names.length);
    const folder = rewriteListing(this.store, old, historyLast(names), (name, entry) =>
      this.scan(`${path}/${name}`, entry, suspects?.below.get(name), zone),
    );
    if (folder === old && folder.mode === modeOf(stats)) return old;
    const git = this.rules.isGitDir(path, zone, names) || (old?.kind === 'folder' && old.git) || undefined;
    return { ...folder, mode: modeOf(stats), git };
  }

  private readFile(path: string): Entry {
    // What was a file a moment ago may be a link or a FIFO by now.
    const open = (): number => fs.openSync(onDisk(path), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    return this.hooks.reading(path, () =>
      using(open(), (descriptor): Entry => {
        const stats = fs.fstatSync(descriptor);
        if (!stats.isFile()) return { kind: 'gap', why: 'special' };
        this.hooks.working(stats.size / BYTES_PER_FILE);
        const stamp = isRacy(stats) ? undefined : stampOf(stats);
        return {
          kind: 'file',
          ...this.store.putFile(descriptor, stats.size),
          mode: modeOf(stats),
          at: stats.ctimeMs,
          stamp,
        };
      }),
    );
  }
}

/** The person's files get the room first. */
function historyLast(names: string[]): string[] {
  const rank = (name: string): number => ['.git', 'objects', 'lfs'].indexOf(name);
  return names.sort((a, b) => rank(a) - rank(b));
}

function isUnchanged(old: Entry & { kind: 'file' }, stats: Stats): boolean {
  return old.at === stats.ctimeMs && old.stamp === stampOf(stats) && old.mode === modeOf(stats);
}

/** Whether another write could still fall in the same tick of the file system's clock, which may count whole seconds. */
function isRacy({ ctimeMs }: Stats): boolean {
  return Date.now() - ctimeMs < (ctimeMs % 1000 === 0 ? 2100 : 30);
}

function stampOf(stats: Stats): string {
  return `${stats.ino}:${stats.size}:${stats.mtimeMs}`;
}

function modeOf(stats: Stats): number {
  return stats.mode & 0o7777;
}
