import { ToriError } from '../errors.ts';
import { type Fields, isFields } from '../settings/parse.ts';

/** One whole message with its header, or, in a stream that is not framed, whatever bytes came. */
export interface Frame {
  bytes: Buffer;
  body?: Buffer;
}

const HEADER_START = 'content-';
const MAX_HEADER = 4096;
const MAX_BODY = 2 ** 29;

/** Splits a stream into Content-Length frames. One that does not start with such a header passes as it comes. */
export async function* readFrames(stream: AsyncIterable<Buffer>): AsyncGenerator<Frame> {
  let chunks: Buffer[] = [];
  let [size, wanted] = [0, 0];
  let framed: boolean | undefined;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size < wanted) continue;
    let rest = Buffer.concat(chunks);
    framed ??= startsFramed(rest);
    if (framed === undefined) continue;
    for (wanted = 0; rest.length > 0;) {
      const span = framed ? measure(rest) : { end: rest.length, start: undefined };
      if (!span || span.end > rest.length) {
        wanted = span?.end ?? 0;
        break;
      }
      const bytes = rest.subarray(0, span.end);
      rest = rest.subarray(span.end);
      yield { bytes, body: span.start === undefined ? undefined : bytes.subarray(span.start) };
    }
    [chunks, size] = [[rest], rest.length];
  }
  if (size > 0 && !framed) yield { bytes: Buffer.concat(chunks) };
}

export function frameOf(message: Fields): Buffer {
  const body = JSON.stringify({ jsonrpc: '2.0', ...message });
  return Buffer.from(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}

export function messageIn({ body }: Frame): Fields {
  try {
    const value: unknown = JSON.parse(String(body ?? '{}'));
    return isFields(value) ? value : {};
  } catch {
    return {};
  }
}

function startsFramed(bytes: Buffer): boolean | undefined {
  const start = bytes.toString('latin1', 0, HEADER_START.length).toLowerCase();
  if (!HEADER_START.startsWith(start)) return false;
  return start === HEADER_START ? true : undefined;
}

function measure(bytes: Buffer): { start: number; end: number } | undefined {
  const header = /^.*?\r?\n\r?\n/s.exec(bytes.toString('latin1', 0, MAX_HEADER))?.[0];
  if (header === undefined && bytes.length < MAX_HEADER) return undefined;
  const length = Number(/content-length: *(\d+)/i.exec(header ?? '')?.[1]);
  if (header === undefined || !(length <= MAX_BODY))
    throw new ToriError('A language server message has no usable Content-Length, so the connection was closed.');
  return { start: header.length, end: header.length + length };
}
