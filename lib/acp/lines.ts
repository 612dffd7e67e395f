import { ToriError } from '../errors.ts';

export const LONGEST_MESSAGE = 64 * 1024 * 1024;
const NEWLINE = 0x0a;

/** Splits a stream into lines, each with its own ending. It reads on only as fast as they are taken. */
export async function* readLines(
  stream: AsyncIterable<Buffer>,
  sender: string,
  longest: number = LONGEST_MESSAGE,
): AsyncGenerator<Buffer> {
  let pieces: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    for (let start = 0, end; start < chunk.length; start = end) {
      end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
      pieces.push(chunk.subarray(start, end));
      size += end - start;
      if (size > longest) throw new ToriError(`The ${sender} sent a message of more than ${longest / 2 ** 20} MB.`);
      if (chunk[end - 1] !== NEWLINE) continue;
      yield Buffer.concat(pieces);
      [pieces, size] = [[], 0];
    }
  }
  if (size > 0) yield Buffer.concat(pieces);
}
