import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Keyboard } from '../../lib/terminal/keyboard.ts';
import { InputReader } from '../../lib/terminal/keys.ts';
import { Modes } from '../../lib/terminal/modes.ts';
import { pasteBytes } from '../../lib/terminal/paste.ts';

function open(onSubmit = () => {}) {
  const sent = [];
  return {
    keyboard: new Keyboard(new Modes(() => 24), (bytes) => sent.push(bytes), onSubmit),
    sent: () => sent.join(''),
  };
}

test.each([
  ['key', 'ctrl-c', ['\x03', '\x1b[99;5u', '\x1b[99;133u', '\x1b[27;5;99~', '\x1b[99;5:1u']],
  ['key', 'enter', ['\r', '\x1b[13u', '\x1b[13;129u', '\x1b[57414u', '\x1bOM']],
  ['key', 'Y', ['Y', '\x1b[121;2u', '\x1b[121:89;2u', '\x1b[121;2;89u', '\x1b[27;2;89~']],
  ['key', 'up', ['\x1b[A', '\x1bOA', '\x1b[1;129A']],
  ['key', '€', ['\xe2\x82\xac']],
  ['key', '', ['\x1b[13;2u', '\x1b\r', '\x1by', '\x1b[121;3u']],
  ['release', '', ['\x1b[99;5:3u', '\x1b[13;1:3u', '\x1b[1;1:3A', '\x1b[57441;2u']],
  ['report', '', ['\x1b[3;4R', '\x1b[?1u', '\x1b[I', '\x1b]11;rgb:0/0/0\x1b\\', '\x1bP>|tmux\x1b\\', '\x1b[?2026;2$y']],
  ['mouse', '', ['\x1b[<0;1;1M', '\x1b[M y\r']],
])('%s %s is read in each of its forms, whole or byte by byte', (kind, name, forms) => {
  for (const bytes of forms) {
    const reader = new InputReader();
    expect(reader.push(bytes)).toEqual([{ kind, name, bytes }]);
    expect([...bytes].flatMap((byte) => reader.push(byte))).toEqual([{ kind, name, bytes }]);
  }
});

test('Enter submits, and a line break in a paste does not', () => {
  let submits = 0;
  const { keyboard } = open(() => void submits++);
  for (const bytes of ['\x1b[20', '0~a\r', 'b\n\x1b[2', '01~', '\x1b[13;2u', '\x1b[13;1:3u']) keyboard.push(bytes);
  expect(submits).toBe(0);
  for (const bytes of ['\r', '\x1b[1', '3u']) keyboard.push(bytes);
  expect(submits).toBe(2);
});

test('Enter and what follows wait for onSubmit, even one that fails', async () => {
  let fail;
  const { keyboard, sent } = open(() => new Promise((_, reject) => (fail = reject)));
  for (const bytes of ['a', '\r', 'b']) keyboard.push(bytes);
  expect(sent()).toBe('a');
  fail(new Error('no snapshot'));
  await expect.poll(sent).toBe('a\rb');
});

test('every byte is sent at once and in order', () => {
  const part = fc.constantFrom(
    '\x1b',
    '[',
    'M',
    'O',
    ']',
    '1',
    ';',
    'u',
    '\r',
    '\x07',
    '\\',
    '\xe2',
    '\x82',
    '\x1b[200~',
    '\x1b[20',
    '1~',
  );
  const chunks = fc.array(fc.array(part, { maxLength: 4 }).map((parts) => parts.join('')));
  const property = fc.property(chunks, (reads) => {
    const { keyboard, sent } = open();
    return reads.every((bytes, index) => (keyboard.push(bytes), sent() === reads.slice(0, index + 1).join('')));
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

test("an insert waits for the end of the person's paste", () => {
  const { keyboard, sent } = open();
  keyboard.push('\x1b[200~a');
  keyboard.insert('note');
  keyboard.push('b\x1b[201~');
  expect(sent()).toBe('\x1b[200~ab\x1b[201~note');
});

test('no text can end its paste, or press a key', () => {
  const text = fc.string({
    minLength: 1,
    unit: fc.constantFrom('\x1b', '[201~', '\x9b', '\r', '\n', '\t', '\x03', '\x7f', 'é'),
  });
  const decoded = (value, bracketed) => Buffer.from(pasteBytes(`a${value}`, bracketed), 'latin1').toString();
  const property = fc.property(text, (value) => {
    expect(decoded(value, true)).toMatch(/^\x1b\[200~[\P{Cc}\n\t]*\x1b\[201~$/u);
    expect(decoded(value, false)).toMatch(/^\P{Cc}*$/u);
  });
  fc.assert(property, { seed: 1 });
});
