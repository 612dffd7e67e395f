// Fits text that is already `visible` to a terminal, where a wide character takes two columns.
import { stringWidth } from './string-width.cjs';

const ONE_COLUMN_EACH = /^[ -~·…✓✗─▌●↑↓←→↵]*$/;
const LONGEST_CLUSTER = 16;
let segmenter: Intl.Segmenter | undefined;

export function widthOf(text: string): number {
  return ONE_COLUMN_EACH.test(text) ? text.length : stringWidth(text);
}

export function pad(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - widthOf(text)));
}

export function clip(text: string, width: number): string {
  const head = prefix(text, width);
  return head === text ? text : `${prefix(head, width - 1)}…`;
}

/** Breaks at spaces where it can. What needs more than `most` lines ends in an ellipsis. */
export function wrap(text: string, width: number, most: number = Infinity): string[] {
  const lines: string[] = [];
  let rest = text;
  while (lines.length + 1 < most) {
    const head = prefix(rest, width);
    if (head === rest || !head) break;
    const space = rest.lastIndexOf(' ', head.length);
    lines.push(space > 0 ? rest.slice(0, space) : head);
    rest = rest.slice(space > 0 ? space + 1 : head.length);
  }
  return [...lines, clip(rest, width)];
}

/** As wide as the terminal, within what is comfortable to read. */
export function pageWidth(stream: NodeJS.WriteStream): number {
  return Math.max(40, Math.min(stream.columns || 80, 120));
}

/** It never parts a letter from its accent, or an emoji from its modifiers. */
function prefix(text: string, width: number): string {
  const room = Math.max(0, width);
  if (ONE_COLUMN_EACH.test(text.slice(0, room + 1))) return text.slice(0, room);
  let [used, end] = [0, 0];
  for (const { segment } of (segmenter ??= new Intl.Segmenter()).segment(text.slice(0, (room + 1) * LONGEST_CLUSTER))) {
    used += widthOf(segment);
    if (used > room) break;
    end += segment.length;
  }
  return text.slice(0, end);
}
