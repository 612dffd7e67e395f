// What Ink 6 leaves to its caller: the alternate screen, the window's size, pasting and suspending.
import { Writable } from 'node:stream';
import type { Key } from 'ink';
import type { Size } from './line.ts';

/** A key's name, a typed character, or pasted text, which never acts as keys. */
export type Press = string | { paste: string };

// The alternate screen, no cursor, no wrapping at the right edge, bracketed paste.
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h';
const LEAVE = '\x1b[0m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l';
const SIGNALS = { SIGHUP: 1, SIGINT: 2, SIGQUIT: 3, SIGTERM: 15 };
const NAMED: Partial<Record<keyof Key, string>> = {
  upArrow: 'up',
  downArrow: 'down',
  leftArrow: 'left',
  rightArrow: 'right',
  pageUp: 'pageup',
  pageDown: 'pagedown',
  home: 'home',
  end: 'end',
  return: 'enter',
  escape: 'escape',
  tab: 'tab',
  backspace: 'backspace',
  delete: 'backspace',
};
const CHARACTERS: Record<string, string> = { '\r': 'enter', '\t': 'tab', ' ': 'space', '\x7f': 'backspace' };

export class Terminal {
  private painted: string[] = [];
  private entered = false;
  private pasted: string | undefined;

  /** `changed` is called when everything must be drawn again. The terminal is restored however the process ends. */
  constructor(private readonly changed: () => void) {
    process.on('exit', () => this.leave());
    // An error's report must land on the screen that stays.
    process.on('uncaughtExceptionMonitor', () => this.leave());
    for (const [signal, number] of Object.entries(SIGNALS)) process.on(signal, () => process.exit(128 + number));
    for (const stream of [process.stdin, process.stdout]) stream.prependListener('error', () => process.exit(129));
    process.stdout.on('resize', () => this.repaint());
    process.on('SIGTSTP', this.onStop);
    this.enter();
  }

  get size(): Size {
    return { width: process.stdout.columns || 80, height: process.stdout.rows || 24 };
  }

  /** Writes the rows that differ from what is on the screen. */
  paint(rows: string[]): void {
    if (!this.entered) return;
    const changes = rows.map((row, index) => (row === this.painted[index] ? '' : `\x1b[${index + 1}H\x1b[2K${row}`));
    this.painted = rows;
    if (changes.some(Boolean)) process.stdout.write(`\x1b[?2026h${changes.join('')}\x1b[?2026l`);
  }

  /** Where Ink writes its frames. On its own it would clear the screen and the scrollback for each one. */
  canvas(): NodeJS.WriteStream {
    const stream = new Writable({
      decodeStrings: false,
      write: (frame: string, _encoding, done) => {
        if (frame) this.paint(frame.split('\n'));
        done();
      },
    });
    return Object.defineProperty(stream, 'columns', { get: () => this.size.width }) as NodeJS.WriteStream;
  }

  /** Ink hands over keys that came together as one string, and the marks around a paste as if they were typed. */
  presses(input: string, key: Key): Press[] {
    if (input === '[200~') this.pasted = '';
    else if (this.pasted === undefined) return keysIn(input, key);
    else if (input !== '[201~') this.pasted += key.tab ? '\t' : key.ctrl ? '' : input;
    else {
      const paste = this.pasted;
      this.pasted = undefined;
      return [{ paste }];
    }
    return [];
  }

  repaint(): void {
    this.painted = [];
    this.changed();
  }

  /** `pid` 0 stops the whole job, as the terminal itself would, so that a launcher such as npm stops too. */
  suspend(pid: number = 0): void {
    this.leave();
    process.off('SIGTSTP', this.onStop);
    // This returns once the job is continued, or at once where no shell is there to continue it.
    process.kill(pid, 'SIGTSTP');
    process.on('SIGTSTP', this.onStop);
    this.enter();
    // The window may have changed meanwhile.
    process.kill(process.pid, 'SIGWINCH');
    this.repaint();
  }

  leave(): void {
    if (!this.entered) return;
    this.entered = false;
    process.stdout.write(LEAVE);
    process.stdin.setRawMode(false);
  }

  private readonly onStop = (): void => this.suspend(process.pid);

  private enter(): void {
    process.stdin.setRawMode(true);
    process.stdout.write(ENTER);
    this.entered = true;
  }
}

function keysIn(input: string, key: Key): string[] {
  const named = Object.entries(NAMED).find(([flag]) => key[flag as keyof Key]);
  if (named) return [key.tab && key.shift ? 'left' : named[1]];
  if (key.ctrl) return [`ctrl-${input}`];
  // What is left of an escape sequence that has no use here.
  if (/^\[[\d;?<>]+[@-~]$/.test(input)) return [];
  const keys = Array.from(input, (character) => {
    const code = character.charCodeAt(0);
    return CHARACTERS[character] ?? (code < 32 ? `ctrl-${String.fromCharCode(code + 96)}` : character);
  });
  return key.meta ? ['escape', ...keys] : keys;
}
