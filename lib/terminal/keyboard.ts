// Routes what is typed: straight to the agent, or through tori's prompt while that is up.
import { InputReader, type Input } from './keys.ts';
import { BRACKETED_PASTE, type Modes } from './modes.ts';
import { PASTE_START, pasteBytes, withoutPasteMarks } from './paste.ts';

/** How long the rest of a sequence may take, before a lone ESC counts as the Escape key. */
const ESCAPE_MS = 50;
/** A gap in typing after which the person is taken to have looked up. */
const LOOK_UP_MS = 1000;

export class Keyboard {
  private readonly reader = new InputReader();
  private listener: ((inputs: Input[]) => void) | undefined;
  /** How many of the reader's pending bytes the agent already has. */
  private sentAhead = 0;
  /** Whether the paste under way was bracketed only because the prompt asked for that. */
  private unwrapPaste = false;
  private discardUntil = 0;
  private timer: NodeJS.Timeout | undefined;
  private readonly inserts: string[] = [];
  /** Set while input waits for `onSubmit`. */
  private waiting: Promise<void> | undefined;

  constructor(
    private readonly modes: Modes,
    private readonly write: (bytes: string) => void,
    private readonly onSubmit?: () => void | Promise<void>,
  ) {}

  push(bytes: string): void {
    clearTimeout(this.timer);
    this.route(this.reader.push(bytes));
    if (this.reader.pending) this.timer = setTimeout(() => this.route(this.reader.flush()), ESCAPE_MS).unref();
  }

  /** While there is a listener, the agent gets only what the listener hands to `deliver`. */
  divert(listener: ((inputs: Input[]) => void) | undefined): void {
    this.listener = listener;
  }

  deliver(inputs: Input[]): void {
    const ready = inputs.some(({ name }) => name === 'enter') ? this.onSubmit?.() : undefined;
    this.send(
      inputs
        .map(({ kind, bytes }) => (kind === 'paste' && this.unwrapPaste ? withoutPasteMarks(bytes) : bytes))
        .join(''),
      ready,
    );
  }

  /** The question went away while the person was answering it. The rest of that answer is not for the agent. */
  discardAnswer(): void {
    this.discardUntil = performance.now() + LOOK_UP_MS;
  }

  insert(text: string): void {
    this.inserts.push(text);
    this.sendInserts();
  }

  private route(all: Input[]): void {
    const inputs = all.filter((input) => !this.discards(input));
    // A piece that the agent has begun to get is the agent's, whoever is listening now.
    const begun = this.sentAhead > 0 ? inputs.shift() : undefined;
    if (begun) {
      this.deliver([{ ...begun, bytes: begun.bytes.slice(this.sentAhead) }]);
      this.sentAhead = Math.max(0, this.sentAhead - begun.bytes.length);
      if (this.sentAhead > 0) return this.route(inputs);
    }
    if (inputs.some(({ bytes }) => bytes === PASTE_START)) {
      this.unwrapPaste = this.listener !== undefined && !this.modes.isOn(BRACKETED_PASTE);
    }
    if (this.listener) this.listener(inputs);
    else {
      // One write, since a program tells Escape from the start of a sequence by what arrives with it.
      const ahead = this.reader.pasting && this.unwrapPaste ? '' : this.reader.pending.slice(this.sentAhead);
      this.deliver([...inputs, { kind: 'key', name: '', bytes: ahead }]);
      this.sentAhead += ahead.length;
    }
    this.sendInserts();
  }

  private discards({ kind, name }: Input): boolean {
    if (kind !== 'key' || this.sentAhead > 0 || performance.now() >= this.discardUntil) return false;
    if (name === 'enter' || name === 'ctrl-c') this.discardUntil = 0;
    else this.discardAnswer();
    return true;
  }

  private send(bytes: string, ready?: unknown): void {
    if (!ready && !this.waiting) return this.write(bytes);
    const waiting = Promise.allSettled([this.waiting, ready]).then(() => {
      if (this.waiting === waiting) this.waiting = undefined;
      this.write(bytes);
    });
    this.waiting = waiting;
  }

  /** Never into the middle of the person's own paste or key. */
  private sendInserts(): void {
    if (this.reader.pasting || this.reader.pending) return;
    for (const text of this.inserts.splice(0)) this.send(pasteBytes(text, this.modes.isOn(BRACKETED_PASTE)));
  }
}
