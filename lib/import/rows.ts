import fs from 'node:fs';
import type { Row } from '../agents/transcript.ts';

const CHUNK_BYTES = 64 * 1024;
/** Far above a row that holds an image or a document. */
const LONGEST_ROW_BYTES = 32 * 1024 * 1024;

/** A file's rows, one in memory at a time. Null stands for a line that is no JSON object, or is too long. */
export function* rowsOf(file: string): Generator<Row | null> {
  let parts: Buffer[] = [];
  let size = 0;
  const take = (last: Buffer): Row | null | undefined => {
    const row = size + last.length > LONGEST_ROW_BYTES ? null : parseRow(Buffer.concat([...parts, last]).toString());
    [parts, size] = [[], 0];
    return row;
  };
  for (let position = 0; ;) {
    let chunk = readChunk(file, position);
    position += chunk.length;
    const ended = chunk.length === 0;
    if (ended) chunk = Buffer.from('\n');
    for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n')) {
      const row = take(chunk.subarray(0, end));
      if (row !== undefined) yield row;
      chunk = chunk.subarray(end + 1);
    }
    if (ended) return;
    size += chunk.length;
    if (size <= LONGEST_ROW_BYTES) parts.push(chunk);
  }
}

/** No file stays open, since a conversation can have more subagents than a process has descriptors. */
function readChunk(file: string, position: number): Buffer {
  const descriptor = fs.openSync(file, 'r');
  try {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    return chunk.subarray(0, fs.readSync(descriptor, chunk, 0, CHUNK_BYTES, position));
  } finally {
    fs.closeSync(descriptor);
  }
}

function parseRow(line: string): Row | null | undefined {
  const text = line.trim();
  if (!text) return undefined;
  try {
    return text.startsWith('{') ? JSON.parse(text) : null;
  } catch {
    return null;
  }
}
