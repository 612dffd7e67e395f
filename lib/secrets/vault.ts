// The secret files that tori knows of and their values, in memory only.
import type { BigIntStats } from 'node:fs';
import { homedir } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { statOf } from '../files.ts';
import { isWithin } from '../paths.ts';
import { entriesInFile, type Entry } from './extract.ts';
import { isSecretFile, mayHoldToken } from './files.ts';
import { credentialFolders, hasToken, listFolder, readSmallFile } from './find.ts';
import { Finder } from './finder.ts';
import { signedRead } from './own-reads.ts';

const MOST_FOLDERS = 50_000;
const MOST_FILES = 500;
const MOST_VALUES = 5000;
const SLICE_MS = 4;
const PATIENCE_MS = 500;

export interface Holder {
  name: string;
  /** Undefined for a variable. */
  file?: string;
}

/** Stands around each of tori's own reads of a secret file, so that a watch on opens can leave it out. */
export type OwnRead = (file: string, read: () => string) => string;

export class Vault {
  /** A value stays after its file has changed: an old key may still work. */
  readonly values = new Map<string, Holder[]>();
  readonly finder = new Finder();
  readonly files = new Set<string>();
  /** Settles once the whole project has been searched. */
  readonly ready: Promise<void>;
  /** Whether a limit left files or values out. */
  partial = false;
  ownRead: OwnRead = signedRead;
  /** Told of each secret file that is new, changed or replaced. */
  onFile: ((file: string) => void) | undefined;

  /** What each known file, and each folder where a new one is likely, looked like when it was last read. */
  private readonly fileStamps = new Map<string, string>();
  private readonly folderStamps: Map<string, string>;
  private readonly queue: string[];
  private readonly later: string[];
  private searched = 0;
  private deadline: number | undefined;

  constructor(
    private readonly root: string,
    private readonly patterns: () => string[],
    /** A worktree's main tree, which has the ignored secret files that the worktree lacks. */
    private readonly main: string = root,
  ) {
    this.later = main === root ? [] : [main];
    this.folderStamps = new Map([root, main, ...credentialFolders(homedir())].map((folder) => [folder, '']));
    this.queue = [root];
    this.ready = new Promise((resolve) => {
      const step = (): void => void (this.search() ? resolve() : setTimeout(step, 1).unref());
      setTimeout(step, 20).unref();
    });
  }

  add(entries: Entry[], file?: string): void {
    for (const { name, value } of entries) {
      const holders = this.values.get(value) ?? [];
      if (holders.some((holder) => holder.file === file)) continue;
      this.partial ||= this.values.size >= MOST_VALUES;
      if (this.values.size >= MOST_VALUES) return;
      this.finder.add(value);
      this.values.set(value, [...holders, { name, file }]);
    }
  }

  /** Gives the search a short while to finish, once. A huge project goes on being searched afterwards. */
  async searchedOrLate(): Promise<void> {
    this.deadline ??= performance.now() + PATIENCE_MS;
    while (performance.now() < this.deadline && !this.search()) await nextTurn();
  }

  /** Reads again whatever has changed. */
  refresh(): void {
    this.search();
    for (const [folder, stamp] of this.folderStamps) {
      const now = stampOf(statOf(folder));
      if (now === stamp) continue;
      this.folderStamps.set(folder, now);
      this.learn(listFolder(folder).files);
    }
    for (const file of this.fileStamps.keys()) this.load(file);
  }

  learn(files: string[]): void {
    const patterns = this.patterns();
    for (const file of files) if (isSecretFile(file, patterns) || mayHoldToken(file)) this.load(file);
  }

  /** Searches the project for a moment, nearest folders first. True when no folder is left. */
  private search(): boolean {
    const end = performance.now() + SLICE_MS;
    while (this.searched < this.queue.length && performance.now() < end) {
      const { files, folders } = listFolder(this.queue[this.searched++] as string);
      this.learn(this.fileStamps.size < MOST_FILES ? files : []);
      this.partial ||= this.queue.length >= MOST_FOLDERS || this.fileStamps.size >= MOST_FILES;
      if (this.queue.length < MOST_FOLDERS) for (const folder of folders) this.queue.push(folder);
      if (this.searched === this.queue.length) this.queue.push(...this.later.splice(0));
    }
    return this.searched === this.queue.length;
  }

  private load(file: string): void {
    const stats = statOf(file);
    const stamp = stampOf(stats);
    if (stamp === (this.fileStamps.get(file) ?? '')) return;
    this.fileStamps.set(file, stamp);
    // Opening a FIFO, as some password managers make of .env, would wake whatever waits to write to it.
    if (!stats?.isFile()) return;
    const text = this.ownRead(file, () => readSmallFile(file));
    if (!isSecretFile(file, this.patterns()) && !hasToken(file, text)) return;
    this.files.add(file);
    // Whatever the person runs in the main tree opens its files, and that is no mark for a worktree.
    if (isWithin(file, this.root) || !isWithin(file, this.main)) this.onFile?.(file);
    this.add(entriesInFile(file, text), file);
  }
}

function stampOf(stats: BigIntStats | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeNs}` : '';
}
