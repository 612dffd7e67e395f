import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { visible } from '../../lib/terminal/sanitise.ts';
import { Field } from '../../tui/field.ts';
import { fit, fold, mark, paintLine, readPainted } from '../../tui/line.ts';
import { List } from '../../tui/list.ts';

const SEED = { seed: 7, numRuns: 300 };
const unit = fc.constantFrom('a', 'word', ' ', '漢', 'é', 'e\u0301', '❤️', '👩‍👩‍👧', '\x1b[2J', '\u202e', '\n', '\x9b');
const text = fc.array(unit, { maxLength: 40 }).map((units) => units.join(''));
const line = fc.array(fc.tuple(text, fc.constantFrom('red', 'bold')), { maxLength: 4 });
const textOf = (spans) => spans.map(([each]) => each).join('');

test('a fitted line has exactly its width, and nothing that a terminal would obey', () => {
  fc.assert(
    fc.property(line, line, fc.integer({ min: 1, max: 60 }), (left, right, width) => {
      const shown = textOf(fit(left, width, right));
      expect(stringWidth(shown)).toBe(width);
      expect(visible(shown)).toBe(shown);
    }),
    SEED,
  );
});

test('folding keeps every character but the spaces at breaks, within the width', () => {
  fc.assert(
    fc.property(line, fc.integer({ min: 8, max: 60 }), (spans, width) => {
      const rows = fold(spans, width, { indent: 2 }).map(textOf);
      expect(rows.join('').replaceAll(' ', '')).toBe(visible(textOf(spans)).replaceAll(' ', ''));
      for (const row of rows) expect(stringWidth(row)).toBeLessThanOrEqual(width);
    }),
    SEED,
  );
});

test('text that is cut ends in an ellipsis, even after characters that take no room', () => {
  expect(textOf(fit([['four'], [' more']], 4))).toBe('fou…');
  expect(textOf(fit([[`a${'\u0301'.repeat(5000)}; hidden`]], 20))).toContain('…');
});

test('without colour, weight and inverse remain', () => {
  expect(
    paintLine(
      [
        ['a', 'red', 'bold'],
        ['b', 'green'],
      ],
      false,
    ),
  ).toBe('\x1b[1ma\x1b[0mb');
});

test("a painted report's looks are kept", () => {
  const [spans] = readPainted(`a ${mark('red', 'b')} c`);
  expect(spans.filter(([each]) => each)).toEqual([['a '], ['b', 'red'], [' c']]);
});

test('a list always shows the whole of its selected item, and draws few others', () => {
  const move = fc.constantFrom('up', 'down', 'pageUp', 'pageDown', 'first', 'last');
  const heights = fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 1, maxLength: 200, size: 'max' });
  fc.assert(
    fc.property(heights, fc.array(move), (rows, moves) => {
      const list = new List((item) => item);
      list.set(rows.map((_, index) => index));
      for (const name of moves) {
        let drawn = 0;
        list.moves()[name]();
        const lines = list.draw({ width: 20, height: 8 }, (item) => (drawn++, Array(rows[item]).fill([[`${item}`]])));
        const selected = lines.map((each) => textOf(each).trimEnd()).filter((each) => each.startsWith('▌'));
        expect(selected).toEqual(Array(rows[list.index]).fill(`▌${list.index}`));
        expect(drawn).toBeLessThanOrEqual(10);
      }
    }),
    SEED,
  );
});

test('a field edits by characters, words and lines', () => {
  const field = new Field('one two\n😀', true);
  for (const key of ['backspace', 'x', 'up', 'ctrl-w', { paste: 'a\r\nb' }, 'home', 'left', '!']) field.type(key);
  expect(field.text).toBe('one a!\nb\nx');
});
