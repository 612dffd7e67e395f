import stringWidth from 'string-width';
import { visible } from '../sanitise.ts';

/**
 * Untrusted text as safe lines that fit a width, with every character kept. Each code point is measured alone,
 * which can only overestimate: a line that came out too wide would lose its end.
 */
export function wrap(text: string, width: number): string[] {
  return text.split('\n').flatMap((line) => wrapLine(visible(line), width));
}

export function widthOf(text: string): number {
  let total = 0;
  for (const character of text) total += characterWidth(character);
  return total;
}

function wrapLine(line: string, width: number): string[] {
  const lines: string[] = [];
  let [start, at, used, afterSpace] = [0, 0, 0, 0];
  for (const character of line) {
    const needed = characterWidth(character);
    if (used + needed > width && at > start) {
      const end = afterSpace > start + (at - start) / 2 ? afterSpace : at;
      lines.push(line.slice(start, end));
      start = end;
      used = widthOf(line.slice(end, at));
    }
    used += needed;
    at += character.length;
    if (character === ' ') afterSpace = at;
  }
  return [...lines, line.slice(start)];
}

const widths = new Map([['\ufe0f', 1]]);

function characterWidth(character: string): number {
  if (character < '\x7f') return 1;
  const width = widths.get(character) ?? stringWidth(character);
  widths.set(character, width);
  return width;
}
