// Reads and writes git's index, as gitformat-index(5) describes it, so that no git (and no hook) has to run.
import { createHash } from 'node:crypto';
import type { BigIntStats } from 'node:fs';

const [HEADER, MODE_AT, SIZE_AT, HASH_AT] = [12, 24, 36, 40];
const [EXTENDED, NAME_LENGTH] = [0x4000, 0xfff];

export interface IndexEntry {
  /** A raw path, relative to the working tree. */
  name: string;
  /** Everything before the name: cached stat data, mode, hash and flags. */
  head: Buffer;
}

export interface Index {
  hashBytes: number;
  /** Most of a split index's entries are in another file. */
  split: boolean;
}

/** Calls `visit` with each entry's name and the bounds of its head. Undefined when the bytes are no index. */
export function scanIndex(bytes: Buffer, visit: (name: string, from: number, to: number) => void): Index | undefined {
  if (bytes.length < HEADER || bytes.toString('latin1', 0, 4) !== 'DIRC') return undefined;
  const hashBytes = [20, 32].find((size) => scanWith(bytes, size));
  return hashBytes ? scanWith(bytes, hashBytes, visit) : undefined;
}

/** An entry without its cached stat data, which git rewrites at will. */
export function essenceOf({ head }: IndexEntry): string {
  return Buffer.from(head)
    .fill(0, 0, MODE_AT)
    .fill(0, MODE_AT + 4, HASH_AT)
    .toString('hex');
}

/** Whether an entry's cached times and size are a file's. */
export function hasStats(head: Buffer, { ctimeNs, mtimeNs, size }: BigIntStats): boolean {
  const timeAt = (at: number): bigint => BigInt(head.readUInt32BE(at)) * 10n ** 9n + BigInt(head.readUInt32BE(at + 4));
  return timeAt(0) === ctimeNs && timeAt(8) === mtimeNs && BigInt(head.readUInt32BE(SIZE_AT)) === size % 2n ** 32n;
}

/** Entries of one name must come in the order of their stages. Git rebuilds the optional extensions. */
export function formatIndex(entries: IndexEntry[], hashBytes: number): Buffer {
  const header = Buffer.from('DIRC\0\0\0\0\0\0\0\0');
  header.writeUInt32BE(entries.some(({ head }) => head.length > HASH_AT + hashBytes + 2) ? 3 : 2, 4);
  header.writeUInt32BE(entries.length, 8);
  const parts = entries
    .toSorted((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)))
    .flatMap(({ name, head }) => [
      head,
      Buffer.from(name + '\0'.repeat(8 - ((head.length + name.length) % 8)), 'latin1'),
    ]);
  const sparse = entries.some(({ name }) => name.endsWith('/'));
  const body = Buffer.concat([header, ...parts, Buffer.from(sparse ? 'sdir\0\0\0\0' : '')]);
  const hash = createHash(hashBytes === 20 ? 'sha1' : 'sha256');
  return Buffer.concat([body, hash.update(body).digest()]);
}

function scanWith(bytes: Buffer, hashBytes: number, visit?: Parameters<typeof scanIndex>[1]): Index | undefined {
  const compressed = bytes.readUInt32BE(4) === 4;
  const last = bytes.length - hashBytes;
  let [at, length, name] = [HEADER, 0, ''];
  for (let left = bytes.readUInt32BE(8); left > 0; left--) {
    if (at + HASH_AT + hashBytes + 2 > last) return undefined;
    const flags = bytes.readUInt16BE(at + HASH_AT + hashBytes);
    const headEnd = at + HASH_AT + hashBytes + (flags & EXTENDED ? 4 : 2);
    let [start, dropped] = [headEnd, length];
    if (compressed) {
      dropped = -1;
      do dropped = (dropped + 1) * 128 + ((bytes[start] ?? 0) & 127);
      while ((bytes[start++] ?? 0) & 128);
    }
    const end = bytes.indexOf(0, start);
    const kept = length - dropped;
    length = kept + end - start;
    if (end < 0 || kept < 0 || Math.min(length, NAME_LENGTH) !== (flags & NAME_LENGTH)) return undefined;
    visit?.((name = name.slice(0, kept) + bytes.toString('latin1', start, end)), at, headEnd);
    at = compressed ? end + 1 : at + ((end - at + 8) & ~7);
  }
  let split = false;
  for (; at + 8 <= last; at += 8 + bytes.readUInt32BE(at + 4))
    split ||= bytes.toString('latin1', at, at + 4) === 'link';
  return at === last ? { hashBytes, split } : undefined;
}
