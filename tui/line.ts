// A line of styled text. Screens put raw text in spans: it is made `visible` here, on its only way to the terminal.
import type { Paint, Style } from '../lib/terminal/colour.ts';
import { clip, widthOf, wrap } from '../lib/terminal/columns.ts';
import { visible } from '../lib/terminal/sanitise.ts';
import { squeezed } from '../lib/text.ts';

export type Look = Style | 'inverse';
export type Span = readonly [text: string, ...looks: Look[]];
export type Line = Span[];

export interface Size {
  width: number;
  height: number;
}

/** The terminal's own palette, which its theme has already fitted to a light or dark background. */
const CODES: Readonly<Record<Look, number>> = { bold: 1, dim: 2, inverse: 7, red: 31, green: 32, yellow: 33, cyan: 36 };
const LOOKS = new Map(Object.entries(CODES).map(([look, code]) => [String(code), look as Look]));
/** Text past this many UTF-16 units for each column is not even measured. */
const UNITS_PER_COLUMN = 8;

/** Exactly `width` columns. `right` goes at the far end, and keeps its place before `line` does. */
export function fit(line: Line, width: number, right: Line = []): Line {
  const tail = cut(right, width);
  const head = cut(line, width - (tail.used && tail.used + 1));
  return [...head.spans, [' '.repeat(Math.max(0, width - head.used - tail.used))], ...tail.spans];
}

export function lineWidth(line: Line): number {
  return line.reduce((sum, [text]) => sum + widthOf(visible(text)), 0);
}

/** Breaks a line at spaces. Later lines start `indent` columns in, and line number `most` ends in an ellipsis. */
export function fold(line: Line, width: number, { indent = 0, most = Infinity } = {}): Line[] {
  const spans = line.map(([text, ...looks]): Span => [visible(shorten(text, width * most)), ...looks]);
  const text = spans.map(([each]) => each).join('');
  const [first = '', more] = wrap(text, Math.max(2, width), Math.min(2, most));
  const after = (end: number): number => (text[end] === ' ' ? end + 1 : end);
  const rest = more === undefined ? [] : wrap(text.slice(after(first.length)), Math.max(2, width - indent), most - 1);
  let start = 0;
  return [first, ...rest].map((piece, index) => {
    const part = restyle(piece, spans, start);
    start = after(start + piece.length);
    return index && indent ? [[' '.repeat(indent)], ...part] : part;
  });
}

/** Text that may hold line breaks, as lines. */
export function paragraph(text: string, width: number, ...looks: Look[]): Line[] {
  return text.split(/\r?\n/).flatMap((line) => fold([[line.replaceAll('\t', '    '), ...looks]], width));
}

/** The start of some prose, with spaces for its line breaks. */
export function oneLine(text: string): string {
  return squeezed(shorten(text, 250));
}

/** The bytes for a line that has been fitted. Without colour, weight and inverse still show what is selected. */
export function paintLine(line: Line, colour: boolean): string {
  let painted = '';
  for (const [text, ...looks] of line) {
    const codes = looks.map((look) => CODES[look]).filter((code) => colour || code < 30);
    painted += codes.length > 0 && text ? `${codes.map((code) => `\x1b[${code}m`).join('')}${text}\x1b[0m` : text;
  }
  return painted;
}

/** For the library's own reports, which `readPainted` then turns into lines. */
export const mark: Paint = (style, text) => `\x1b[${CODES[style]}m${text}\x1b[0m`;

export function readPainted(report: string): Line[] {
  return report.split('\n').map((line) => {
    const parts = `\x1b[0m${line}`.split(/\x1b\[(\d+)m/);
    return parts.flatMap((code, index): Line => {
      const [look, text = ''] = [LOOKS.get(code), parts[index + 1]];
      return index % 2 === 0 ? [] : [look ? [text, look] : [text]];
    });
  });
}

function cut(line: Line, width: number): { spans: Line; used: number } {
  const spans: Line = [];
  let used = 0;
  for (const [index, [raw, ...looks]] of line.entries()) {
    if (used >= width) break;
    const whole = visible(shorten(raw, width));
    const fillsEarly = used + widthOf(whole) === width && line.slice(index + 1).some(([later]) => later.trim());
    const text = clip(fillsEarly ? `${whole}…` : whole, width - used);
    spans.push([text, ...looks]);
    used += widthOf(text);
    if (text !== whole) break;
  }
  return { spans, used };
}

function shorten(text: string, columns: number): string {
  return text.length > columns * UNITS_PER_COLUMN ? `${text.slice(0, columns * UNITS_PER_COLUMN)}…` : text;
}

/** Gives `piece` the looks that `spans` have from `start` on. */
function restyle(piece: string, spans: Line, start: number): Line {
  let at = -start;
  return spans.flatMap(([{ length }, ...looks]): Line => {
    const text = piece.slice(Math.max(0, at), Math.max(0, (at += length)));
    return text ? [[text, ...looks]] : [];
  });
}
