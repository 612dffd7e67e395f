// Text that is being typed, with the usual editing keys.
import { widthOf } from '../lib/terminal/columns.ts';
import { visible } from '../lib/terminal/sanitise.ts';
import type { Line, Size } from './line.ts';
import type { Press } from './terminal.ts';

export class Field {
  private before: string;
  private after = '';

  constructor(
    text: string,
    private readonly multiline: boolean,
  ) {
    this.before = text;
  }

  get text(): string {
    return this.before + this.after;
  }

  type(press: Press): void {
    const { before, after } = this;
    const last = /.?$/su.exec(before.slice(-2))?.[0].length ?? 0;
    const lineStart = before.lastIndexOf('\n') + 1;
    const lineEnd = before.length + `${after}\n`.indexOf('\n');
    if (typeof press !== 'string') this.insert(press.paste);
    else if (press === 'enter' || press === 'ctrl-j') this.insert('\n');
    else if (press === 'space') this.insert(' ');
    else if (press === 'backspace') this.before = before.slice(0, before.length - last);
    else if (press === 'ctrl-w') this.before = before.slice(0, before.trimEnd().search(/(?<!\S)\S*$/));
    else if (press === 'ctrl-u') this.before = before.slice(0, lineStart);
    else if (press === 'ctrl-k') this.after = this.text.slice(lineEnd + Number(after.startsWith('\n')));
    else if (press === 'left') this.moveTo(before.length - last);
    else if (press === 'right') this.moveTo(before.length + (/^./su.exec(after)?.[0].length ?? 0));
    else if (press === 'home' || press === 'ctrl-a') this.moveTo(lineStart);
    else if (press === 'end' || press === 'ctrl-e') this.moveTo(lineEnd);
    else if (press === 'up') this.moveTo(Math.max(0, lineStart - 1));
    else if (press === 'down') this.moveTo(lineEnd + 1 + `${this.text.slice(lineEnd + 1)}\n`.indexOf('\n'));
    else if ([...press].length === 1) this.insert(press);
  }

  /** At most `height` rows, among them the cursor's. */
  draw({ width, height }: Size): Line[] {
    const rows: Line[] = [[]];
    let [used, cursorRow] = [0, 0];
    const breakRow = (): void => {
      rows.push([]);
      used = 0;
    };
    const put = (character: string, isCursor: boolean): void => {
      const shown = character === '\n' ? ' ' : visible(character);
      if (used + widthOf(shown) > width) breakRow();
      used += widthOf(shown);
      rows.at(-1)?.push(isCursor ? [shown, 'inverse'] : [shown]);
      if (isCursor) cursorRow = rows.length - 1;
      if (character === '\n') breakRow();
    };
    const room = width * height * 2;
    for (const character of this.before.slice(-room)) put(character, false);
    [...`${this.after.slice(0, room)} `].forEach((character, index) => put(character, index === 0));
    const top = Math.max(0, Math.min(cursorRow - (height >> 1), rows.length - height));
    return rows.slice(top, top + height);
  }

  private insert(text: string): void {
    this.before += text.replace(/\r\n?|\n/g, this.multiline ? '\n' : ' ');
  }

  private moveTo(index: number): void {
    const { text } = this;
    [this.before, this.after] = [text.slice(0, index), text.slice(index)];
  }
}
