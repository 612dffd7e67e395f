// A headless terminal, and the sequences that draw what it holds.
import xterm, { type IBufferCell } from '@xterm/headless';
import stringWidth from 'string-width';
import type { Size } from './tty.ts';
import { toBytes } from './bytes.ts';

const ATTRIBUTES = [
  ['isBold', 1],
  ['isDim', 2],
  ['isItalic', 3],
  ['isUnderline', 4],
  ['isBlink', 5],
  ['isInverse', 7],
  ['isInvisible', 8],
  ['isStrikethrough', 9],
  ['isOverline', 53],
] as const;

export class Emulator {
  private readonly terminal: xterm.Terminal;

  constructor(size: Size) {
    this.terminal = new xterm.Terminal({ ...size, scrollback: 0, allowProposedApi: true, logLevel: 'off' });
    // Its own table of widths is older than emoji.
    this.terminal.unicode.register({ version: 'current', wcwidth: widthOf, charProperties });
    this.terminal.unicode.activeVersion = 'current';
  }

  play(items: (string | Size)[]): Promise<void> {
    for (const item of items) {
      if (typeof item === 'string') this.terminal.write(Buffer.from(item, 'latin1'));
      else this.terminal.write('', () => this.terminal.resize(item.cols, item.rows));
    }
    return new Promise((resolve) => this.terminal.write('', resolve));
  }

  /** Draws the rows from `first`, counted from 0, to the bottom. */
  paintRows(first: number): string {
    const { rows } = this.terminal;
    return Array.from({ length: rows - first }, (_, index) => first + index)
      .map((row) => `\x1b[${row + 1}H\x1b[m\x1b[2K${this.paintCells(row, 0)}`)
      .join('');
  }

  /** Puts the cursor back. `top` is the row that counts as the first, which differs from 0 in origin mode. */
  placeCursor(top: number): string {
    const { cursorX, cursorY } = this.terminal.buffer.active;
    const moveTo = (column: number): string => `\x1b[${cursorY - top + 1};${column + 1}H`;
    if (cursorX < this.terminal.cols) return moveTo(cursorX);
    // Only writing the last cell leaves the cursor about to wrap.
    const last = cursorX - (this.cell(cursorY, cursorX - 1)?.getWidth() === 0 ? 2 : 1);
    return moveTo(last) + this.paintCells(cursorY, last);
  }

  private paintCells(row: number, from: number): string {
    let [text, style] = ['', ''];
    for (let column = from; column < this.terminal.cols; column++) {
      const cell = this.cell(row, column);
      if (!cell || cell.getWidth() === 0 || (!cell.getChars() && cell.isAttributeDefault())) continue;
      if (!this.follows(row, column)) text += `\x1b[${column + 1}G`;
      const wanted = styleOf(cell);
      if (wanted !== style) text += style = wanted;
      text += cell.getChars() || '\x1b[X';
    }
    return toBytes(text);
  }

  /** Whether the cursor is already here, from drawing the cell before. */
  private follows(row: number, column: number): boolean {
    const before = column > 0 ? this.cell(row, column - 1) : undefined;
    return before !== undefined && (before.getWidth() === 0 || before.getChars() !== '');
  }

  private cell(row: number, column: number): IBufferCell | undefined {
    return this.terminal.buffer.active.getLine(row)?.getCell(column);
  }
}

function styleOf(cell: IBufferCell): string {
  const codes = [
    ...ATTRIBUTES.filter(([has]) => cell[has]()).map(([, code]) => code),
    ...(cell.isFgDefault() ? [] : colour(30, cell.getFgColor(), cell.getFgColorMode())),
    ...(cell.isBgDefault() ? [] : colour(40, cell.getBgColor(), cell.getBgColorMode())),
  ];
  return `\x1b[${[0, ...codes].join(';')}m`;
}

/** The mode's top byte is 1 for the 16 colours, 2 for the 256, and 3 for RGB. */
function colour(base: number, value: number, mode: number): number[] {
  if (mode >> 24 === 1) return [value < 8 ? base + value : base + 52 + value];
  return mode >> 24 === 2 ? [base + 8, 5, value] : [base + 8, 2, value >> 16, (value >> 8) & 255, value & 255];
}

const widths = new Map<number, number>();

function widthOf(code: number): 0 | 1 | 2 {
  if (!widths.has(code)) widths.set(code, stringWidth(String.fromCodePoint(code)));
  return widths.get(code) as 0 | 1 | 2;
}

/** xterm's packing: the width, then a bit for a mark that joins the cell before. */
function charProperties(code: number, preceding: number): number {
  const [width, before] = [widthOf(code), (preceding >> 1) & 3];
  return width === 0 && before > 0 ? (before << 1) | 1 : width << 1;
}
