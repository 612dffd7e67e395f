// Passes the agent's output on in whole escape sequences, less any request to read the clipboard.
// A terminal does nothing with half a sequence, so holding it back shows no difference.

/** A terminal acts on these in the middle of a sequence, or skips them, and carries on. */
const SKIPPED = '[\\x00-\\x17\\x19\\x1c-\\x1f\\x7f-\\xff]';
// In UTF-8, c2 9d opens an operating system command as ESC ] does, and c2 9c ends one.
const BODY = '[^\\x07\\x18\\x1a\\x1b]*?';
const COMMAND = new RegExp(
  `(?:\\x1b${SKIPPED}*\\]|\\xc2\\x9d)(${BODY})(?:\\x07|\\x1b\\\\|\\xc2\\x9c|(?=[\\x18\\x1a\\x1b]|\\xc2\\x9d|$))`,
  'g',
);
const STRING_START = new RegExp(`^(?:\\x1b${SKIPPED}*[\\]PX^_]|\\xc2\\x9d)`);
const STRING_END = /[\x07\x18\x1a\x1b\x9c]/;
const UNFINISHED = new RegExp(`^\\x1b${SKIPPED}*(?:\\[[ -?]*|[ -/]+)?$`);
const TERMINATOR = '\x1b\\';

const LONGEST_SEQUENCE = 4096;
const LONGEST_STRING = 16 * 1024 * 1024;

export class OutputFilter {
  private held = '';
  private inString = false;
  /** What was last passed on stopped in the middle of a sequence, which the next one cuts short. */
  private leftOpen = false;

  push(bytes: string): string {
    const text = this.held + bytes;
    if (this.inString && !STRING_END.test(bytes) && text.length < LONGEST_STRING) {
      this.held = text;
      return '';
    }
    const cut = unfinishedFrom(text, text.length);
    this.held = text.slice(cut);
    this.inString = STRING_START.test(this.held) && !this.held.endsWith('\x1b');
    if (this.held.length < (STRING_START.test(this.held) ? LONGEST_STRING : LONGEST_SEQUENCE)) {
      return this.clean(text.slice(0, cut));
    }
    // Too long to hold. Unless its kind is settled, it is cancelled, so that later bytes cannot make it a request.
    const settled = /^\x1b(?:[[PX^_]|\]\d+;)/.test(this.held);
    this.held = text;
    return this.end() + (settled ? '' : '\x18');
  }

  /** Whatever is still held, once no more will come. */
  end(): string {
    const rest = this.clean(this.held);
    this.held = '';
    this.inString = false;
    return rest;
  }

  private clean(text: string): string {
    if (!text) return text;
    const isOpenAt = (end: number): boolean => (end === 0 ? this.leftOpen : unfinishedFrom(text, end) < end);
    // What stood on either side of a removed request must not join up into a new one.
    const cleaned = text.replace(COMMAND, (whole, body: string, at: number) =>
      readsClipboard(body) ? (isOpenAt(at) ? TERMINATOR : '') : whole,
    );
    this.leftOpen = this.held !== '' && isOpenAt(text.length);
    return cleaned;
  }
}

/** Where the sequence that is still open at `end` starts, or `end` if none is. */
function unfinishedFrom(text: string, end: number): number {
  const start = lastIntroducer(text, end);
  const tail = start < 0 ? '' : text.slice(start, end);
  if (isOpenString(tail)) return start;
  if (!UNFINISHED.test(tail)) return text[end - 1] === '\xc2' ? end - 1 : end;
  // A last ESC may be the first half of a string's terminator.
  const before = tail === '\x1b' ? lastIntroducer(text, start) : -1;
  return before >= 0 && isOpenString(text.slice(before, start)) ? before : start;
}

function lastIntroducer(text: string, end: number): number {
  const head = text.slice(0, end);
  // Searching forwards is far quicker, and most output has neither.
  const escape = head.includes('\x1b') ? head.lastIndexOf('\x1b') : -1;
  return head.includes('\xc2\x9d', escape + 1) ? head.lastIndexOf('\xc2\x9d') : escape;
}

function isOpenString(tail: string): boolean {
  const start = STRING_START.exec(tail)?.[0];
  return start !== undefined && !/[\x07\x18\x1a]|\xc2\x9c/.test(tail.slice(start.length));
}

/** OSC 52 passes only as a well-formed write. OSC 5522 is kitty's own clipboard protocol. */
function readsClipboard(body: string): boolean {
  const command = body.replace(/[^ -~]/g, '').replace(/^[ +]*0*/, '');
  if (command.startsWith('5522;')) return /[;:]type=read/.test(command);
  return command.startsWith('52;') && !/^52;\w*;[^?]*$/.test(command);
}
