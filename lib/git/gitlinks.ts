// The nested repositories that an index records, which `git status` enters. The format is in gitformat-index(5).
import path from 'node:path';
import { namesIn, readRegular, textOf } from '../files.ts';
import { parseConfig } from './config-syntax.ts';
import { lastValue } from './config.ts';
import { commonDirOf } from './layout.ts';

const [HEADER, MODE_AT, HASH_AT] = [12, 24, 40];
const EXTENDED = 0x4000;

/** Paths relative to the working tree. A damaged index gives what could be read, which is all that git could use. */
export function gitlinksOf(gitDir: string): string[] {
  const file = path.join(commonDirOf(gitDir), 'config');
  const format = lastValue(parseConfig(textOf(file) ?? '') ?? [], 'extensions.objectformat');
  return namesIn(gitDir)
    .filter((name) => name === 'index' || name.startsWith('sharedindex.'))
    .flatMap((name) => {
      const { bytes } = readRegular(path.join(gitDir, name), 1000);
      return bytes ? readGitlinks(bytes, format === 'sha256' ? 32 : 20) : [];
    });
}

function readGitlinks(index: Buffer, hashBytes: number): string[] {
  if (index.length < HEADER) return [];
  const compressed = index.readUInt32BE(4) === 4;
  const name = Buffer.alloc(4096);
  const found: string[] = [];
  let length = 0;
  let at = HEADER;
  for (let left = index.readUInt32BE(8); left > 0 && at + HASH_AT + hashBytes + 2 < index.length; left--) {
    // Byte by byte, which is several times quicker in code that runs once, and an agent's start waits for this.
    const flags = ((index[at + HASH_AT + hashBytes] as number) << 8) | (index[at + HASH_AT + hashBytes + 1] as number);
    let start = at + HASH_AT + hashBytes + (flags & EXTENDED ? 4 : 2);
    let kept = 0;
    if (compressed) {
      let dropped = -1;
      do dropped = (dropped + 1) * 128 + ((index[start] ?? 0) & 127);
      while ((index[start++] ?? 0) & 128);
      kept = Math.max(0, length - dropped);
    }
    length = (flags & 0xfff) < 0xfff ? flags & 0xfff : kept + index.indexOf(0, start) - start;
    const end = start + length - kept;
    if (end < start || end > index.length) break;
    const isGitlink = (((index[at + MODE_AT + 2] as number) << 8) & 0o170000) === 0o160000;
    if (compressed || isGitlink) index.copy(name, kept, start, end);
    if (isGitlink) found.push(name.toString('utf8', 0, length));
    at = compressed ? end + 1 : at + ((end - at + 8) & ~7);
  }
  return found;
}
