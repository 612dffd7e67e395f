// The person's terminal. Bytes are held in strings, one to a character, and never decoded.
import fs from 'node:fs';
import tty from 'node:tty';
import { attempt } from '../errors.ts';
import {
  duplicate,
  inBackground,
  rawSettings,
  readSettings,
  waitForForeground,
  windowSize,
  writeSettings,
  type WindowSize,
} from './tty.ts';

export interface TerminalEvents {
  onInput(bytes: string): void;
  /** The terminal has caught up with the output. */
  onDrain(): void;
}

const OUTPUT = 1;

export class RealTerminal {
  private readonly output = openOutput();
  private keyboard: tty.ReadStream | undefined;
  /** The line settings to go back to. Set while tori has the terminal in raw mode. */
  private saved: Buffer | undefined;

  constructor(private readonly events: TerminalEvents) {
    // After a hang-up there is nobody to write to, and the agent must not be left waiting.
    this.output.on('drain', events.onDrain).on('error', events.onDrain);
  }

  get taken(): boolean {
    return this.saved !== undefined;
  }

  get inBackground(): boolean {
    return inBackground(OUTPUT);
  }

  get congested(): boolean {
    return this.output.writableNeedDrain;
  }

  settings(): Buffer {
    return this.saved ?? readSettings(OUTPUT);
  }

  size(): WindowSize {
    return windowSize(OUTPUT);
  }

  /** Turns raw mode on and reads the keyboard. From the background, this first stops tori until `fg`. */
  take(): void {
    if (!this.saved) {
      // Until then the settings are the shell's line editor's, and not the ones to go back to.
      if (this.inBackground) waitForForeground(OUTPUT);
      this.saved = this.settings();
      this.keyboard = openKeyboard();
      this.keyboard?.on('data', (chunk) => this.events.onInput(chunk.toString('latin1'))).on('error', () => {});
    }
    writeSettings(OUTPUT, rawSettings(this.saved));
  }

  release(): void {
    if (!this.saved) return;
    this.keyboard?.destroy();
    writeSettings(OUTPUT, this.saved);
    this.saved = undefined;
  }

  write(bytes: string): void {
    if (bytes && this.output.writable) this.output.write(bytes, 'latin1');
  }

  flush(): Promise<void> {
    return new Promise((resolve) => this.output.write('', () => resolve()));
  }

  close(): void {
    this.release();
    this.output.destroy();
  }
}

/** Node blocks on writes to a terminal. A slow one must hold up the agent's output, and not keys or tool calls. */
function openOutput(): tty.WriteStream {
  const fd = duplicate(OUTPUT);
  const stream = new tty.WriteStream(fd);
  const { _handle: handle } = stream as unknown as { _handle: { fd: number; setBlocking(on: boolean): void } };
  // Only where Node could reopen the terminal: otherwise the flag would be shared with the person's shell.
  if (handle.fd !== fd) handle.setBlocking(false);
  return stream;
}

/** With stdin redirected, a program can still read keys from /dev/tty, as pagers do. */
function openKeyboard(): tty.ReadStream | undefined {
  return attempt(() => new tty.ReadStream(tty.isatty(0) ? duplicate(0) : fs.openSync('/dev/tty', 'r')));
}
