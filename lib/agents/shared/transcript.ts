import { closeSync, openSync, readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { attempt } from '../../errors.ts';
import type { Fields } from '../../settings/parse.ts';
import { objectOf } from './payload.ts';

const chunk = Buffer.allocUnsafe(256 * 1024);

/**
 * Follows agents' JSON Lines transcripts. Each call hands over the records that a file has gained and that `wanted`
 * finds in their first bytes, once and in order. A file that is not there yet has none.
 */
export function followTranscripts(
  wanted: RegExp,
  onRecord: (record: Fields) => unknown,
): (file: string) => Promise<void> {
  const places = new Map<string, { offset: number; partial: Buffer[] }>();
  let queue = Promise.resolve();

  const catchUp = async (file: string): Promise<void> => {
    const place = places.get(file) ?? { offset: 0, partial: [] };
    places.set(file, place);
    for (let bytes = readAt(file, place.offset); bytes.length > 0; bytes = readAt(file, place.offset)) {
      place.offset += bytes.length;
      let start = 0;
      for (let end = bytes.indexOf(10); end >= 0; start = end + 1, end = bytes.indexOf(10, start)) {
        const line = Buffer.concat([...place.partial.splice(0), bytes.subarray(start, end)]);
        if (wanted.test(line.toString('latin1', 0, 400))) await onRecord(recordOf(line));
      }
      place.partial.push(bytes.subarray(start));
      if (bytes.length < chunk.length) return;
      // A resumed conversation's file may be long, and keystrokes must keep flowing.
      await setImmediate();
    }
  };
  return (file) => (queue = queue.catch(() => {}).then(() => catchUp(file)));
}

function readAt(file: string, offset: number): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    return Buffer.from(chunk.subarray(0, readSync(descriptor, chunk, 0, chunk.length, offset)));
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function recordOf(line: Buffer): Fields {
  return attempt(() => objectOf(JSON.parse(line.toString()))) ?? {};
}
