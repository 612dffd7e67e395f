// One project's stored bytes, each kept once under its hash. All its worktrees and sessions share them.
import { createHash, randomUUID, type Hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { codeOf, ToriError } from '../errors.ts';
import { namesIn } from '../files.ts';
import { statePath } from '../paths.ts';
import { makeFolder } from '../stored/files.ts';
import { pathsOf } from '../stored/places.ts';
import { lock } from './lock.ts';

/** What the smallest file takes on disk. */
export const BLOCK = 4096;
const LOCK_WAIT_MS = 20_000;
const CHUNK = Buffer.allocUnsafeSlow(256 * 1024);

/** An object was pruned or damaged. */
export class MissingObject extends ToriError {
  constructor() {
    super('Part of that snapshot has been pruned or damaged. `tori snapshots` lists those that are left.');
  }
}

export class Store {
  private readonly temporary: string;

  constructor(readonly folder: string) {
    this.temporary = `${folder}/objects/new/${randomUUID()}`;
  }

  /** Named after the project's first path, so that it stays the same through a move. */
  static of(project: { main: string }): Store {
    return new Store(statePath('snapshots', 'v1', idOf(pathsOf(project.main)[0] ?? project.main).slice(0, 16)));
  }

  static all(): Store[] {
    return namesIn(statePath('snapshots', 'v1')).map((name) => new Store(statePath('snapshots', 'v1', name)));
  }

  fileOf(id: string): string {
    return `${this.folder}/objects/${id.slice(0, 2)}/${id.slice(2)}`;
  }

  /** The size catches a file that a power cut left short. */
  has(id: string, size?: number): boolean {
    const stats = fs.statSync(this.fileOf(id), { throwIfNoEntry: false });
    return stats !== undefined && (size === undefined || stats.size === size);
  }

  read(id: string): Buffer {
    const bytes = this.has(id) ? fs.readFileSync(this.fileOf(id)) : undefined;
    if (!bytes || idOf(bytes) !== id) throw new MissingObject();
    return bytes;
  }

  /** Writes an object into an open file, checking it on the way. */
  copyTo(id: string, target: number): void {
    if (!this.has(id)) throw new MissingObject();
    if (using(fs.openSync(this.fileOf(id), 'r'), (source) => copy(source, target, Infinity)).id !== id) {
      throw new MissingObject();
    }
  }

  put(bytes: Buffer): string {
    const id = idOf(bytes);
    if (this.has(id, bytes.length)) return id;
    inFolder(this.temporary, () => fs.writeFileSync(this.temporary, bytes, { mode: 0o600 }));
    this.keep(id, bytes.length);
    return id;
  }

  /** Stores the first `size` bytes of an open file, in bounded memory. */
  putFile(source: number, size: number): { id: string; size: number } {
    if (size <= CHUNK.length) {
      const bytes = CHUNK.subarray(0, fs.readSync(source, CHUNK, 0, size, 0));
      return { id: this.put(bytes), size: bytes.length };
    }
    const target = inFolder(this.temporary, () => fs.openSync(this.temporary, 'w', 0o600));
    const copied = using(target, () => copy(source, target, size));
    if (this.has(copied.id, copied.size)) fs.unlinkSync(this.temporary);
    else this.keep(copied.id, copied.size);
    return copied;
  }

  /** Bytes in use. The ledger grows by a byte a block, so that any number of writers count without a lock. */
  usage(): number {
    return (fs.statSync(`${this.folder}/ledger`, { throwIfNoEntry: false })?.size ?? 0) * BLOCK;
  }

  setUsage(bytes: number): void {
    fs.writeFileSync(`${this.folder}/ledger`, Buffer.alloc(bytes / BLOCK), { mode: 0o600 });
  }

  /** Writers share the lock. Pruning takes it alone, so it never sees a snapshot half made. */
  locked<Result>(mode: 'shared' | 'exclusive', work: () => Result, waitMs: number = LOCK_WAIT_MS): Result {
    const file = `${this.folder}/lock`;
    return using(
      inFolder(file, () => fs.openSync(file, 'a+', 0o600)),
      (descriptor) => {
        if (lock(descriptor, mode, waitMs)) return work();
        throw new StoreBusy('Another tori holds the snapshot store. If it is suspended, resume it and try again.');
      },
    );
  }

  private keep(id: string, size: number): void {
    fs.appendFileSync(`${this.folder}/ledger`, Buffer.alloc(diskSize(size) / BLOCK), { mode: 0o600 });
    inFolder(this.fileOf(id), () => fs.renameSync(this.temporary, this.fileOf(id)));
  }
}

export class StoreBusy extends ToriError {}

export function diskSize(bytes: number): number {
  return Math.max(1, Math.ceil(bytes / BLOCK)) * BLOCK;
}

/** Runs `work` on an open file, and closes it. */
export function using<Result>(descriptor: number, work: (descriptor: number) => Result): Result {
  try {
    return work(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Creates a file, making its private folder first if that turns out to be missing. */
export function inFolder<Result>(file: string, create: () => Result): Result {
  try {
    return create();
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
    makeFolder(path.dirname(file));
    return create();
  }
}

function copy(source: number, target: number, most: number): { id: string; size: number } {
  const hash = createHash('sha256');
  let size = 0;
  for (let length; (length = fs.readSync(source, CHUNK, 0, Math.min(CHUNK.length, most - size), size)) > 0;) {
    hash.update(CHUNK.subarray(0, length));
    fs.writeFileSync(target, CHUNK.subarray(0, length));
    size += length;
  }
  return { id: finish(hash), size };
}

function idOf(bytes: Buffer | string): string {
  return finish(createHash('sha256').update(bytes));
}

function finish(hash: Hash): string {
  return hash.digest('hex').slice(0, 40);
}
