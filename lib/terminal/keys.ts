// Splits the terminal's input into keys, pastes and the terminal's own reports. Every byte ends up in one piece.
import { fromBytes } from './bytes.ts';
import { PASTE_END, PASTE_START } from './paste.ts';

export interface Input {
  /** A release is a key going up, or a modifier by itself. A report is the terminal answering a program. */
  kind: 'key' | 'release' | 'paste' | 'mouse' | 'report';
  bytes: string;
  /** For a key: the character typed, a name such as `enter` or `ctrl-c`, or empty when tori has no use for it. */
  name: string;
}

const PIECE =
  /\x1b\[M[^]{3}|\x1b\[[0-?]*[ -/]*[@-~]|\x1b[\]P_][^\x07\x1b]+(?:\x07|\x1b\\)|\x1bO[@-~]|\x1b?(?:[\xc2-\xf4][\x80-\xbf]{0,3}|[^\x1b])|\x1b/y;
const UNFINISHED =
  /(?:\x1b(?:\[M[^]{0,2}|\[[0-?]*[ -/]*|O|(?:\]\d|P[\d>!]|_G)[^\x07\x1b]*\x1b?|[\]P_])?|[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})$/y;
const REPORT = /^\x1b(?:[\]P_][^]|\[(?:[?>].*|[IO]|.*[Rcnty])$)/;

const NAMES: Readonly<Record<number, string>> = {
  8: 'backspace',
  9: 'tab',
  10: 'enter',
  13: 'enter',
  27: 'escape',
  127: 'backspace',
  57414: 'enter',
};
const MOVES: Readonly<Record<string, string>> = {
  A: 'up',
  B: 'down',
  H: 'home',
  F: 'end',
  '1~': 'home',
  '4~': 'end',
  '5~': 'pageup',
  '6~': 'pagedown',
};
const [SHIFT, CTRL, LOCKS] = [1, 4, 64 | 128];
const FIRST_FUNCTION_KEY = 57344;
const MODIFIER_KEY = /^57(?:35[89]|360|44[1-9]|45[0-4])$/;

export class InputReader {
  pasting = false;
  /** The start of a piece whose end has not come. A lone ESC stays here until `flush`. */
  pending = '';

  push(bytes: string): Input[] {
    return this.read(this.pending + bytes, false);
  }

  /** Takes what is pending for all that there is. */
  flush(): Input[] {
    return this.pasting ? [] : this.read(this.pending, true);
  }

  private read(text: string, final: boolean): Input[] {
    const inputs: Input[] = [];
    let at = 0;
    while (at < text.length) {
      const input = this.pasting ? this.readPaste(text, at) : this.readPiece(text, at, final);
      if (!input?.bytes) break;
      inputs.push(input);
      at += input.bytes.length;
    }
    this.pending = text.slice(at);
    return inputs;
  }

  private readPaste(text: string, at: number): Input {
    const end = text.indexOf(PASTE_END, at);
    this.pasting = end < 0;
    const escape = text.lastIndexOf('\x1b');
    const safe = escape >= at && PASTE_END.startsWith(text.slice(escape)) ? escape : text.length;
    return { kind: 'paste', name: '', bytes: text.slice(at, end < 0 ? safe : end + PASTE_END.length) };
  }

  private readPiece(text: string, at: number, final: boolean): Input | undefined {
    UNFINISHED.lastIndex = PIECE.lastIndex = at;
    if (!final && UNFINISHED.test(text)) return undefined;
    const bytes = PIECE.exec(text)?.[0] ?? '';
    this.pasting = bytes === PASTE_START;
    return { bytes, name: '', ...(this.pasting ? { kind: 'paste' } : classify(bytes)) };
  }
}

type Meaning = Pick<Input, 'kind'> & { name?: string };

function classify(bytes: string): Meaning {
  if (!bytes.startsWith('\x1b') || bytes.length === 1) {
    const code = (bytes < '\x80' ? bytes : fromBytes(bytes)).codePointAt(0) ?? 0;
    return { kind: 'key', name: code < 27 && !NAMES[code] ? keyName(code + 96, CTRL) : keyName(code, 0) };
  }
  if (/^.\[[<M]/.test(bytes)) return { kind: 'mouse' };
  if (REPORT.test(bytes)) return { kind: 'report' };
  if (bytes === '\x1bOM') return { kind: 'key', name: 'enter' };
  const [, parameters = '', final = ''] = /^.[[O]([\d:;]*)(.)$/.exec(bytes) ?? [];
  const [[code = '', shifted] = [], [state = '', event] = [], [extra] = []] = parameters
    .split(';')
    .map((field) => field.split(':'));
  if (event === '3' || MODIFIER_KEY.test(code)) return { kind: 'release' };
  const modifiers = (Number(state || 1) - 1) & ~LOCKS;
  // The kitty protocol, then xterm's modifyOtherKeys.
  if (final === 'u')
    return { kind: 'key', name: keyName(Number(extra || (modifiers === SHIFT && shifted) || code), modifiers) };
  if (final === '~' && code === '27') return { kind: 'key', name: keyName(Number(extra), modifiers) };
  return { kind: 'key', name: MOVES[final === '~' ? `${code}~` : final] ?? '' };
}

function keyName(code: number, modifiers: number): string {
  const named = NAMES[code];
  if (named) return modifiers === 0 ? named : '';
  const printable = code >= 32 && code <= 0x10ffff && !(code >= FIRST_FUNCTION_KEY && code < 0xf900);
  const character = printable ? String.fromCodePoint(code) : '';
  if (modifiers === CTRL) return character && `ctrl-${character}`;
  return modifiers === SHIFT ? character.toUpperCase() : modifiers === 0 ? character : '';
}
