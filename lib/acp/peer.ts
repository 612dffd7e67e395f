// One end of the proxy, editor or agent, as something to send JSON-RPC messages to.
import type { Writable } from 'node:stream';
import { objectOf, textOf } from '../agents/shared/payload.ts';
import { type Fields, isFields } from '../settings/parse.ts';
import { randomToken } from '../token.ts';

const INTERNAL_ERROR = -32603;

export interface Message {
  /** As it came. */
  bytes: Buffer;
  fields: Fields;
  id: unknown;
  /** Empty for a response. */
  method: string;
  params: Fields;
}

/** Sees a response before it is passed on. It is not when this gives, or settles with, `false`. */
export type Listener = (response: Message) => unknown;

/** The messages of a line: one, or those of a batch. Undefined when it is not JSON-RPC. */
export function messagesIn(line: Buffer): Message[] | undefined {
  let value: unknown;
  try {
    value = JSON.parse(line.toString().trim());
  } catch {
    return undefined;
  }
  if (isFields(value)) return [describe(value, line)];
  return Array.isArray(value) ? value.filter(isFields).map((each) => describe(each, encode(each))) : undefined;
}

export function withParams({ fields }: Message, params: Fields): Message {
  return describe({ ...fields, params }, encode({ ...fields, params }));
}

export class Peer {
  private readonly listeners = new Map<unknown, Listener>();

  constructor(private readonly stream: Writable) {
    // Its end shows as the end of what it sends.
    stream.on('error', () => {});
  }

  /** Settles when there is room for more. */
  async write(bytes: Buffer): Promise<void> {
    await new Promise<void>((resolve) => this.stream.write(bytes, () => resolve()) && resolve());
  }

  forward({ bytes, id }: Message, listener?: Listener): Promise<void> {
    if (listener && id !== undefined) this.listeners.set(id, listener);
    return this.write(bytes);
  }

  notify(method: string, params: Fields): void {
    this.send({ method, params });
  }

  /** A request of tori's own. The other end never hears of it, or of its response. */
  request(method: string, params: Fields): { id: string; result: Promise<Fields> } {
    const id = `tori-${randomToken().slice(0, 12)}`;
    const result = new Promise<Fields>((resolve) =>
      this.listeners.set(id, ({ fields }) => (resolve(objectOf(fields.result)), false)),
    );
    this.send({ id, method, params });
    return { id, result };
  }

  answer({ id }: Message, result: Fields): void {
    if (id !== undefined) this.send({ id, result });
  }

  refuse({ id }: Message, message: string, code: number = INTERNAL_ERROR): void {
    if (id !== undefined) this.send({ id, error: { code, message } });
  }

  isAwaited({ id, method }: Message): boolean {
    return !method && this.listeners.has(id);
  }

  /** Takes a response from this end, and says whether to pass it on. */
  async heard(response: Message): Promise<boolean> {
    const listener = this.listeners.get(response.id);
    this.listeners.delete(response.id);
    return (await listener?.(response)) !== false;
  }

  private send(fields: Fields): void {
    this.stream.write(encode({ jsonrpc: '2.0', ...fields }));
  }
}

function describe(fields: Fields, bytes: Buffer): Message {
  return { bytes, fields, id: fields.id, method: textOf(fields.method), params: objectOf(fields.params) };
}

function encode(fields: Fields): Buffer {
  return Buffer.from(`${JSON.stringify(fields)}\n`);
}
