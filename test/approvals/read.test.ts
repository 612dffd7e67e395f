import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readFlags } from '../../lib/approvals/read/flags.ts';
import { parseMutation } from '../../lib/approvals/read/mutation.ts';
import { ToriError } from '../../lib/errors.ts';

const SEEDED = { seed: 8, numRuns: 300 };
const text = fc.string({ unit: 'binary' });

test('any text comes through an option as it is', () => {
  const spelt = (body) => [['--body', body], [`--body=${body}`], ['-b', body], ['-db', body]];
  fc.assert(
    fc.property(fc.oneof(text, fc.constantFrom('--', '-d', '- item', '=x')), (body) =>
      spelt(body).every((args) => readFlags([...args, 'last'], 'b|body= d|draft').value('body') === body),
    ),
    SEEDED,
  );
});

test.each([['--dra'], ['-dx'], ['--draft=false'], ['--body'], ['--constructor']])('%s is refused', (arg) => {
  expect(() => readFlags([arg], 'b|body= d|draft')).toThrow(ToriError);
});

test('any text comes through a mutation as it is, written out or as a variable', () => {
  fc.assert(
    fc.property(text, (body) => {
      const query = `mutation M($b: String!) { a: act(input: {x: ${JSON.stringify(body)}, y: [{z: $b, n: -2}] k: UP}) { id { id } } } # end`;
      const input = { x: body, y: [{ z: body, n: -2 }], k: 'UP' };
      expect(parseMutation(query, { b: body })).toEqual({ name: 'act', input });
    }),
    SEEDED,
  );
});

test('a block string loses its indentation and its blank first and last lines', () => {
  expect(parseMutation('mutation { a(input: """\n    One\n      "two"\n  """) { id } }', {}).input).toBe(
    'One\n  "two"',
  );
});

test.each([
  'mutation { a(input: {}) { id } b(input: {}) { id } }',
  'mutation A { a(input: {}) { id } } mutation B { b(input: {}) { id } }',
  'mutation($x: String = "default") { a(input: {x: $x}) { id } }',
  'mutation { a(input: {}) @skip(if: true) { id } }',
  'mutation { ...Spread }',
  'mutation { a(input: {x: "open',
  `mutation { a(input: ${'['.repeat(100_000)}`,
])('a mutation that is not plain is refused (%#)', (query) => {
  expect(() => parseMutation(query, {})).toThrow('not one plain mutation');
});
