// Puts stored entries back on disk. Each appears whole or not at all, and nothing is written through a link.
import fs from 'node:fs';
import path from 'node:path';
import { codeOf, ToriError } from '../errors.ts';
import { onDisk, toText } from './raw-path.ts';
import { UNFINISHED } from './rules.ts';
import { using, type Store } from './store.ts';
import { walk, type Entry } from './tree.ts';

const OWNER = 0o700;

/** Every path is raw and absolute. */
export class Restorer {
  private readonly folders = new Set<string>();

  /** Above the `roots`, links are the person's own business. */
  constructor(
    readonly store: Store,
    private readonly roots: string[],
  ) {}

  /** A folder comes empty and writable: `setMode` finishes it once it is filled. */
  put(file: string, entry: Entry): void {
    this.replace(file, (temporary) => this.create(temporary, entry));
  }

  putTree(file: string, top: Entry): void {
    this.replace(file, (temporary) => {
      this.create(temporary, top);
      for (const [below, entry] of walk(this.store, top, temporary)) this.create(below, entry);
    });
  }

  putBytes(file: string, bytes: Buffer, mtime?: Date): void {
    this.replace(file, (temporary) => {
      fs.writeFileSync(onDisk(temporary), bytes, { flag: 'wx' });
      if (mtime) fs.utimesSync(onDisk(temporary), mtime, mtime);
    });
  }

  /** A folder must be empty. */
  remove(file: string, isFolder: boolean): void {
    this.folders.delete(file);
    writable(path.dirname(file), () => (isFolder ? fs.rmdirSync : fs.unlinkSync)(onDisk(file)));
  }

  removeTree(file: string): void {
    this.folders.clear();
    writable(path.dirname(file), () => {
      const temporary = cleared(file);
      fs.renameSync(onDisk(file), onDisk(temporary));
      cleared(file);
    });
  }

  setMode(file: string, mode: number): void {
    if (!fs.lstatSync(onDisk(file)).isSymbolicLink()) fs.chmodSync(onDisk(file), mode);
  }

  /** Makes sure that a folder and its parents are real folders. */
  ensureFolder(folder: string): void {
    if (this.folders.has(folder)) return;
    if (this.roots.some((root) => path.dirname(root) === folder)) fs.mkdirSync(onDisk(folder), { recursive: true });
    else {
      this.ensureFolder(path.dirname(folder));
      const stats = fs.lstatSync(onDisk(folder), { throwIfNoEntry: false });
      if (!stats) fs.mkdirSync(onDisk(folder));
      else if (!stats.isDirectory()) throw new ToriError(`${toText(folder)} is no longer a folder`);
    }
    this.folders.add(folder);
  }

  private replace(file: string, create: (temporary: string) => void): void {
    this.ensureFolder(path.dirname(file));
    writable(path.dirname(file), () => {
      const temporary = `${path.dirname(file)}/${UNFINISHED}`;
      try {
        create(temporary);
        fs.renameSync(onDisk(temporary), onDisk(file));
      } catch (error) {
        cleared(file);
        throw error;
      }
    });
  }

  private create(raw: string, entry: Entry): void {
    const file = onDisk(raw);
    if (entry.kind === 'link') fs.symlinkSync(onDisk(entry.target), file);
    else if (entry.kind === 'folder') {
      fs.mkdirSync(file, OWNER);
      fs.chmodSync(file, entry.mode | OWNER);
    } else if (entry.kind === 'file') {
      using(fs.openSync(file, 'wx', 0o600), (descriptor) => {
        this.store.copyTo(entry.id, descriptor);
        fs.fchmodSync(descriptor, entry.mode);
      });
    }
  }
}

/** Removes whatever has the temporary name beside a path, and returns that name. */
export function cleared(file: string): string {
  const temporary = `${path.dirname(file)}/${UNFINISHED}`;
  fs.rmSync(onDisk(temporary), { recursive: true, force: true });
  return temporary;
}

/** Lends a read-only folder its owner's rights for the time of one change. */
function writable(raw: string, change: () => void): void {
  try {
    change();
  } catch (error) {
    const folder = onDisk(raw);
    const { mode } = fs.statSync(folder);
    if (codeOf(error) !== 'EACCES' || (mode & OWNER) === OWNER) throw error;
    fs.chmodSync(folder, mode | OWNER);
    try {
      change();
    } finally {
      fs.chmodSync(folder, mode);
    }
  }
}
