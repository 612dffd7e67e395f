import xterm from '@xterm/headless';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OutputFilter } from '../../lib/terminal/output-filter.ts';

function filter(chunks) {
  const output = new OutputFilter();
  return chunks.map((chunk) => output.push(chunk)).join('') + output.end();
}

const splits = (text) => [[...text], ...[...text].map((_, at) => [text.slice(0, at), text.slice(at)])];

test.each([
  '\x1b]52;c;?\x07',
  '\x1b]52;;?\x1b\\',
  '\x1b]052;pc;?\x07',
  '\x1b\n]5\r2;c;?\x07',
  '\xc2\x9d52;c;?\xc2\x9c',
  '\x1b]5522;type=read;dGV4dA==\x1b\\',
])('%j is removed wherever it is split', (request) => {
  for (const chunks of splits(`a${request}b`)) expect(filter(chunks)).toBe('ab');
});

test.each([
  '\x1b]52;c;aGk=\x07',
  '\x1b]11;?\x1b\\',
  '\x1b]8;;https://example.invalid/?a\x1b\\',
  '\x1bPtmux;\x1b\x1b]52;c;aGk=\x07\x1b\\',
  '\xe2\x80\x9d52;c;?\x07',
])('%j passes wherever it is split', (sequence) => {
  for (const chunks of splits(`a${sequence}b`)) expect(filter(chunks)).toBe(`a${sequence}b`);
});

test("a request is removed from tmux's passthrough", () => {
  expect(filter(['\x1bPtmux;\x1b\x1b]52;c;?\x07\x1b\\'])).not.toContain('52');
});

test('a string that never ends is let go', () => {
  const output = new OutputFilter();
  const chunk = 'x'.repeat(4096);
  let passed = output.push('\x1b]1337;').length;
  for (let count = 0; count < 5000; count++) passed += output.push(chunk).length;
  expect(passed).toBe(7 + 5000 * 4096);
});

const PARTS = [
  '\x1b',
  ']',
  '\x1b]',
  '5',
  '2',
  '52;c;',
  ';',
  '?',
  '\x07',
  '\\',
  '\x18',
  '\n',
  'P',
  '[',
  '\xc2',
  '\x9d',
  '\x9c',
  '\x1b]52;c;?\x07',
];
const streams = (parts) =>
  fc.array(
    fc.array(fc.constantFrom(...parts), { maxLength: 5 }).map((chunk) => chunk.join('')),
    { maxLength: 8 },
  );

test('no stream makes a terminal read its clipboard', async () => {
  const reads = [];
  const terminal = new xterm.Terminal({ allowProposedApi: true, logLevel: 'off' });
  terminal.parser.registerOscHandler(52, (data) => Boolean(/^[^;]*;\?$/.test(data) && reads.push(data)));
  const show = (bytes) => terminal.write(Buffer.from(`${bytes}\x18`, 'latin1'));
  show('\x1b]52;control;?\x07');
  for (const chunks of fc.sample(streams(PARTS), { seed: 1, numRuns: 20_000 })) show(filter(chunks));
  await new Promise((resolve) => terminal.write('', resolve));
  expect(reads).toEqual(['control;?']);
});

test('a stream that has nothing to do with the clipboard is unchanged', () => {
  const harmless = streams(PARTS.filter((part) => !part.includes('5')));
  fc.assert(
    fc.property(harmless, (chunks) => filter(chunks) === chunks.join('')),
    { seed: 1, numRuns: 2000 },
  );
});
