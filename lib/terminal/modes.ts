// Follows the terminal modes that the agent sets, so that tori can undo them and set them again.

const CHANGE =
  /\x1b(?:\[\?([\d;]+)([hl])|\[([<=>])([\d;]*)u|\[>4(?:;\d*)?m|\[\d* q|\[[\d;]*r|\[4[hl]|\[!p|\([0B]|[=>c])/g;

export const ORIGIN = 6;
export const AUTOWRAP = 7;
export const CURSOR = 25;
export const BRACKETED_PASTE = 2004;
export const SYNCHRONISED = 2026;

const ALTERNATE_SCREENS = [47, 1047, 1049];
const ON_BY_DEFAULT = [AUTOWRAP, CURSOR];
const MOUSE = [9, 1000, 1001, 1002, 1003, 1005, 1006, 1015, 1016];
/** Those whose default is the same everywhere. Others, such as a blinking cursor, are the person's own choice. */
const FOLLOWED = new Set([
  1,
  5,
  ORIGIN,
  66,
  69,
  1004,
  BRACKETED_PASTE,
  SYNCHRONISED,
  2031,
  2048,
  ...ON_BY_DEFAULT,
  ...MOUSE,
]);

/** Settings of which the last sequence decides: how to know one, its default forms, and how to reset it. */
const SETTINGS = {
  otherKeys: { is: /^.\[>4/, isDefault: /4;?0?m/, reset: '\x1b[>4m' },
  cursorShape: { is: /q$/, isDefault: /\[0? /, reset: '\x1b[0 q' },
  // Setting the scroll region moves the cursor.
  region: { is: /r$/, isDefault: /\[[01]?;?0?r/, reset: '\x1b7\x1b[r\x1b8' },
  insert: { is: /^.\[4/, isDefault: /l/, reset: '\x1b[4l' },
  charset: { is: /^.\(/, isDefault: /B/, reset: '\x1b(B' },
  keypad: { is: /^.[=>]/, isDefault: />/, reset: '\x1b>' },
};
type Setting = keyof typeof SETTINGS;

const DEEPEST_KEYBOARD_STACK = 64;

export class Modes {
  /** The mode by which the agent entered the alternate screen, while it is there. */
  alternate: number | undefined;
  /** Private modes that are not at their default. */
  private readonly flipped = new Set<number>();
  private readonly settings = new Map<Setting, string>();
  /** The kitty keyboard protocol has a stack of flags for each screen. The first entry is the one that was there. */
  private keyboards = { main: [0], alternate: [0] };

  constructor(private readonly rows: () => number) {}

  /** Takes whole sequences. Returns whether any was about a mode, and where the alternate screen was last entered. */
  follow(output: string): { changed: boolean; enteredAt?: number } {
    let changed = false;
    let enteredAt: number | undefined;
    CHANGE.lastIndex = 0;
    for (let match = CHANGE.exec(output); match; match = CHANGE.exec(output)) {
      const [sequence, modes, action, keyboard, flags = ''] = match;
      const before = this.alternate;
      if (modes) for (const mode of modes.split(';')) this.setMode(Number(mode), action === 'h');
      else if (keyboard) this.setKeyboard(keyboard, flags.split(';').map(Number));
      else this.setOther(sequence);
      if (this.alternate && !before) enteredAt = match.index;
      changed = true;
    }
    return { changed, enteredAt };
  }

  isOn(mode: number): boolean {
    return this.flipped.has(mode) !== ON_BY_DEFAULT.includes(mode);
  }

  /** The sequence that set it, or nothing if it is at its default. */
  setting(name: Setting): string {
    return this.settings.get(name) ?? '';
  }

  /** Puts back all that the agent has left changed, and nothing else. */
  undo(): string {
    const leave = this.alternate ? popKeyboard(this.keyboards.alternate) + setMode(this.alternate, false) : '';
    const modes = [...this.flipped].map((mode) => toLastRow(mode, setMode(mode, !this.isOn(mode))));
    const settings = [...this.settings.keys()].map((name) => SETTINGS[name].reset);
    return leave + popKeyboard(this.keyboards.main) + modes.join('') + settings.join('');
  }

  /** The reverse of `undo`. */
  redo(): string {
    const enter = this.alternate ? setMode(this.alternate, true) + pushKeyboard(this.keyboards.alternate) : '';
    const modes = [...this.flipped].map((mode) => toLastRow(mode, setMode(mode, this.isOn(mode))));
    const settings = [...this.settings].map(([name, set]) => (name === 'region' ? `\x1b7${set}\x1b8` : set));
    return pushKeyboard(this.keyboards.main) + enter + modes.join('') + settings.join('');
  }

  /** A terminal forgets its scroll region when it is resized. */
  resized(): void {
    this.settings.delete('region');
  }

  private setMode(mode: number, on: boolean): void {
    if (ALTERNATE_SCREENS.includes(mode)) this.alternate = on ? (this.alternate ?? mode) : undefined;
    if (!FOLLOWED.has(mode)) return;
    this.flipped.delete(mode);
    if (on !== ON_BY_DEFAULT.includes(mode)) this.flipped.add(mode);
  }

  private setKeyboard(action: string, [value = 0, how = 1]: number[]): void {
    const stack = this.alternate ? this.keyboards.alternate : this.keyboards.main;
    if (action === '<') stack.length = Math.max(1, stack.length - (value || 1));
    else if (action === '=') {
      const flags = stack.pop() ?? 0;
      stack.push(how === 2 ? flags | value : how === 3 ? flags & ~value : value);
    } else if (stack.length < DEEPEST_KEYBOARD_STACK) stack.push(value);
  }

  private setOther(sequence: string): void {
    if (sequence === '\x1bc') {
      this.alternate = undefined;
      this.flipped.clear();
      this.settings.clear();
      this.keyboards = { main: [0], alternate: [0] };
    } else if (sequence === '\x1b[!p') {
      for (const mode of [1, ORIGIN, CURSOR]) this.flipped.delete(mode);
      for (const name of ['region', 'insert', 'charset', 'keypad'] as const) this.settings.delete(name);
    }
    const name = (Object.keys(SETTINGS) as Setting[]).find((key) => SETTINGS[key].is.test(sequence));
    if (!name) return;
    if (SETTINGS[name].isDefault.test(sequence) || sequence === `\x1b[1;${this.rows()}r`) this.settings.delete(name);
    else this.settings.set(name, sequence);
  }
}

export function setMode(mode: number, on: boolean): string {
  return `\x1b[?${mode}${on ? 'h' : 'l'}`;
}

/** Switching origin mode sends the cursor to the top, from where the next output would overwrite the screen. */
function toLastRow(mode: number, sequence: string): string {
  return mode === ORIGIN ? `${sequence}\x1b[999B` : sequence;
}

function popKeyboard([base, ...pushed]: number[]): string {
  return (pushed.length > 0 ? `\x1b[<${pushed.length}u` : '') + (base ? '\x1b[=0u' : '');
}

function pushKeyboard([base, ...pushed]: number[]): string {
  return (base ? `\x1b[=${base}u` : '') + pushed.map((flags) => `\x1b[>${flags}u`).join('');
}
