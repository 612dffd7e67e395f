// The agent's pseudo-terminal. node-pty only opens and sizes it: its `spawn` changes the environment and the line
// settings, cannot keep a redirected stream, and either loses the end of the output or delays the exit.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import tty from 'node:tty';
import { loadAddon } from '../addon.ts';
import { codeOf, messageOf, ToriError } from '../errors.ts';
import { closeOnExec, type WindowSize } from './tty.ts';

interface Native {
  open(cols: number, rows: number): { master: number; slave: number; pty: string };
  resize(fd: number, cols: number, rows: number, width: number, height: number): void;
}

// Only the native part, since loading the rest would delay every start. node-pty's version is pinned.
const native: Native =
  loadAddon(`node-pty/prebuilds/${process.platform}-${process.arch}/pty.node`) ??
  createRequire(import.meta.url)('node-pty/lib/utils.js').loadNativeModule('pty').module;

const READ_BYTES = 64 * 1024;
/** More than a kernel buffers for a PTY. Anything past it comes from a process that the agent left behind. */
const TAIL_BYTES = 256 * 1024;
const SLOWEST_RETRY_MS = 20;

export class Pty {
  readonly path: string;
  /** Held open, so that output outlasts the agent. */
  readonly slave: number;
  private readonly master: number;
  private readonly reader: tty.ReadStream;
  private readonly buffer = Buffer.allocUnsafe(READ_BYTES);
  private readonly unsent: Buffer[] = [];
  private retry: NodeJS.Timeout | undefined;

  /** `onOutput` gets the agent's bytes, one to a character. */
  constructor(private readonly onOutput: (bytes: string) => void) {
    const { master, slave, pty } = open();
    this.path = pty;
    this.master = closeOnExec(master);
    this.slave = closeOnExec(slave);
    const callback = (length: number): void => onOutput(this.buffer.toString('latin1', 0, length));
    this.reader = new tty.ReadStream(master, { onread: { buffer: this.buffer, callback } } as object);
    // macOS revokes the terminal when its session ends.
    this.reader.on('error', () => {});
  }

  setFlowing(flowing: boolean): void {
    if (flowing) this.reader.resume();
    else this.reader.pause();
  }

  resize({ cols, rows, width, height }: WindowSize): void {
    if (!this.reader.destroyed) native.resize(this.master, cols, rows, width, height);
  }

  /** Sends input, keeping what a slow reader has no room for. */
  write(bytes: string): void {
    if (bytes && this.unsent.push(Buffer.from(bytes, 'latin1')) === 1) this.send(1);
  }

  /** Delivers at once what the agent has written so far. */
  drain(): void {
    for (let total = 0; total < TAIL_BYTES;) {
      const length = this.attempt(() => fs.readSync(this.master, this.buffer));
      if (!length) return;
      total += length;
      this.onOutput(this.buffer.toString('latin1', 0, length));
    }
  }

  close(): void {
    clearTimeout(this.retry);
    this.reader.destroy();
    fs.closeSync(this.slave);
  }

  // Node's streams spin on a full PTY, which would stop the relay in the other direction too.
  private send(delay: number): void {
    for (let next = this.unsent[0]; next; next = this.unsent[0]) {
      const length = this.attempt(() => fs.writeSync(this.master, next));
      if (length === 0) {
        if (!this.reader.destroyed)
          this.retry = setTimeout(() => this.send(Math.min(delay * 2, SLOWEST_RETRY_MS)), delay);
        return;
      }
      delay = 1;
      if (length === next.length) this.unsent.shift();
      else this.unsent[0] = next.subarray(length);
    }
  }

  private attempt(transfer: () => number): number {
    try {
      return this.reader.destroyed ? 0 : transfer();
    } catch (error) {
      if (codeOf(error) === 'EAGAIN' || codeOf(error) === 'EIO') return 0;
      throw error;
    }
  }
}

function open(): ReturnType<Native['open']> {
  try {
    return native.open(0, 0);
  } catch (error) {
    throw new ToriError(`Cannot open a pseudo-terminal: ${messageOf(error)} Close some terminals and try again.`, 126);
  }
}
