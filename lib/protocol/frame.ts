// One line of JSON each way, on a connection of its own.
import type { Readable } from 'node:stream';
import * as v from 'valibot';
import { LIMITS } from './limits.ts';
import { Refusal, type RefusalCode } from './refusal.ts';

const request = v.object({ method: v.string(), params: v.optional(v.unknown()), token: v.optional(v.string()) });

export type Request = v.InferOutput<typeof request>;
export type Response = { result: unknown } | { error: { code: RefusalCode | 'failed'; message: string } };

export const tooLarge = (): Refusal =>
  new Refusal('too-large', `That is more than the ${LIMITS.requestBytes / 2 ** 20} MB that a session takes at once.`);

export const tooSlow = (): Refusal =>
  new Refusal('too-slow', `No whole line came within ${LIMITS.requestMs / 1000} seconds.`);

/** The first line. Undefined if the stream ends before it does. What follows it is left unread. */
export function readLine(stream: Readable, mostBytes: number, withinMs: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  return new Promise((resolve, reject) => {
    const finish = (outcome?: Buffer | Refusal): void => {
      clearTimeout(timer);
      stream.off('data', take).pause();
      if (outcome instanceof Refusal) reject(outcome);
      else resolve(outcome);
    };
    const take = (chunk: Buffer): void => {
      const end = chunk.indexOf('\n');
      chunks.push(chunk);
      size += end < 0 ? chunk.length : end;
      if (size > mostBytes) finish(tooLarge());
      else if (end >= 0) finish(Buffer.concat(chunks, size));
    };
    const timer = setTimeout(() => finish(tooSlow()), withinMs).unref();
    if (stream.destroyed) return finish();
    for (const event of ['end', 'close']) stream.once(event, () => finish());
    stream.on('data', take).resume();
  });
}

export function parseRequest(line: Buffer): Request {
  try {
    return v.parse(request, JSON.parse(line.toString()));
  } catch {
    // The parser's own message would quote the line, and with it the token.
    throw new Refusal('malformed', 'A request is one line of JSON: {"method": "…", "params": {…}, "token": "…"}.');
  }
}
