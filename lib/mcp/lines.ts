// Stands before the SDK's transport, which drops a bad line without a word and hangs up on a long one.
import { Transform } from 'node:stream';
import { INVALID_REQUEST, PARSE_ERROR, parseJSONRPCMessage } from '@modelcontextprotocol/server';
import { tooLarge, tooSlow } from '../protocol/frame.ts';
import { LIMITS } from '../protocol/limits.ts';

export interface LineRefusal {
  jsonrpc: '2.0';
  id: string | number | null;
  error: { code: number; message: string };
}

/** Passes on each line that is one whole message, and has every other line refused once. */
export function soundLines(refuse: (refusal: LineRefusal) => void): Transform {
  /** Undefined while the rest of a refused line goes by. */
  let pieces: Buffer[] | undefined = [];
  let size = 0;
  let timer: NodeJS.Timeout | undefined;
  const say = (code: number, message: string, id: LineRefusal['id'] = null): void =>
    refuse({ jsonrpc: '2.0', id, error: { code, message } });
  const drop = ({ message }: Error): void => {
    if (pieces) say(INVALID_REQUEST, message, leadingId(Buffer.concat(pieces, Math.min(size, 200)).toString()));
    pieces = undefined;
  };
  const isSound = (line: string): boolean => {
    let value: { id?: unknown } | null | undefined;
    try {
      return Boolean(line.trim() && parseJSONRPCMessage((value = JSON.parse(line))));
    } catch {
      const id = typeof value?.id === 'string' || typeof value?.id === 'number' ? value.id : null;
      if (value === undefined) say(PARSE_ERROR, 'That line is not JSON.');
      else say(INVALID_REQUEST, 'That line is not a JSON-RPC 2.0 message.', id);
      return false;
    }
  };

  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      for (let start = 0; start < chunk.length;) {
        const end = chunk.indexOf('\n', start);
        const piece = chunk.subarray(start, end < 0 ? undefined : end);
        pieces?.push(piece);
        size += piece.length;
        if (size > LIMITS.requestBytes) drop(tooLarge());
        if (end < 0) {
          timer ??= setTimeout(() => drop(tooSlow()), LIMITS.requestMs).unref();
          break;
        }
        const line = pieces && Buffer.concat(pieces).toString();
        if (line && isSound(line)) this.push(`${line}\n`);
        clearTimeout(timer);
        [pieces, size, timer, start] = [[], 0, undefined, end + 1];
      }
      done();
    },
  });
}

/** Without its id, a client would wait for the answer until its own time ran out. */
function leadingId(start: string): LineRefusal['id'] {
  const [, number, text] = /^\{(?:\s*"\w+":\s*"[^"]*",)*\s*"id":\s*(?:(\d+)|"([\w-]+)")\s*,/.exec(start) ?? [];
  return text ?? (number ? Number(number) : null);
}
