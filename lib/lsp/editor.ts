import { warn } from '../cli/output.ts';
import type { Fields } from '../settings/parse.ts';
import { visible } from '../terminal/sanitise.ts';
import { type Frame, frameOf, messageIn, readFrames } from './frames.ts';
import { POLL_MS } from './supervise.ts';

/** `RequestFailed`, and the type of a warning, in the language server protocol. */
const REQUEST_FAILED = -32803;
const WARNING = 2;

export interface Incoming extends Frame {
  message: Fields;
}

/** Whoever is on stdin and stdout. Until they send `initialize`, they may not be speaking the protocol at all. */
export class Editor {
  /** The request that opened the conversation. */
  initialize?: Fields;
  private readonly frames = readFrames(process.stdin);
  private readonly queue: Incoming[] = [];
  private reading?: Promise<void>;
  private wake?: () => void;
  private ended = false;
  private failure?: unknown;
  private readonly told = new Set<string>();

  /** The next message, `idle` when none came for a moment, or undefined at the end of input. */
  async next(): Promise<Incoming | 'idle' | undefined> {
    if (this.queue.length === 0 && !this.ended) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, POLL_MS);
        this.wake = () => resolve(clearTimeout(timer));
        this.reading ??= this.read();
      });
    }
    if (this.failure) throw this.failure;
    return this.queue.shift() ?? (this.ended ? undefined : 'idle');
  }

  /** Makes messages come again, before any others. */
  putBack(messages: Incoming[]): void {
    this.queue.unshift(...messages);
  }

  /** Says a thing once: in the editor's window where there is one, and in its log. */
  tell(text: string): void {
    if (this.told.has(text)) return;
    this.told.add(text);
    warn(text);
    const params = { type: WARNING, message: `tori: ${visible(text)}` };
    if (this.initialize) process.stdout.write(frameOf({ method: 'window/showMessage', params }));
  }

  answer({ id }: Fields): void {
    process.stdout.write(frameOf({ id, result: null }));
  }

  decline({ id }: Fields, text: string): void {
    process.stdout.write(frameOf({ id, error: { code: REQUEST_FAILED, message: `tori: ${visible(text)}` } }));
  }

  close(): void {
    this.ended = true;
    this.wake?.();
    process.stdin.destroy();
  }

  private async read(): Promise<void> {
    try {
      const { done, value } = await this.frames.next();
      const incoming = done ? undefined : { ...value, message: messageIn(value) };
      if (incoming?.message.method === 'initialize') this.initialize ??= incoming.message;
      if (incoming) this.queue.push(incoming);
      else this.ended = true;
    } catch (error) {
      if (!this.ended) this.failure = error;
    }
    this.reading = undefined;
    this.wake?.();
  }
}
