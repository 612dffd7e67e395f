// The terminal's text and diff, laid out for a narrow screen. Lines wrap, so that nothing hides off to the side.
import { el } from './dom.ts';

const QUOTE = '│ ';
const ROW = /^(?=.{10} {2})([A-Z][a-z ]*[a-z]) {2,}(.*)$/;
/** The browser lays out only the blocks that are on the screen. */
const BLOCK_LINES = 200;

export function textBlock(text: string): HTMLElement {
  const block = el('div', 'passages');
  const within = (tag: 'blockquote' | 'dl'): Element =>
    block.lastElementChild?.localName === tag ? block.lastElementChild : block.appendChild(el(tag, ''));
  for (const line of text.split('\n')) {
    const [, label, value] = ROW.exec(line) ?? [];
    if (line.startsWith(QUOTE)) within('blockquote').append(el('div', 'code', line.slice(QUOTE.length) || ' '));
    else if (!label) block.append(el(block.firstChild ? 'p' : 'h1', '', line));
    // The page has a countdown, where this would stand still.
    else if (label !== 'Deadline') within('dl').append(el('dt', '', label), el('dd', '', value));
  }
  return block;
}

export function diffBlock(diff: string): HTMLElement {
  const block = el('div', 'diff code');
  let columns = 0;
  for (const [index, line] of diff.trimEnd().split('\n').entries()) {
    // A merge's hunks have a column of signs for each parent. Outside a hunk there are none.
    if (!/^[-+ \\]/.test(line)) columns = Math.max(0, line.search(/[^@]/) - 1);
    if (index % BLOCK_LINES === 0) block.append(el('div', ''));
    block.lastElementChild?.append(el('div', kindOf(line, line.slice(0, columns)), line || ' '));
  }
  return block;
}

function kindOf(line: string, signs: string): string {
  if (!signs) return /^(diff|commit) /.test(line) ? 'heading' : /^(index|---|\+\+\+) /.test(line) ? 'soft' : '';
  return signs.includes('@') ? 'hunk' : signs.includes('+') ? 'added' : signs.includes('-') ? 'removed' : '';
}
