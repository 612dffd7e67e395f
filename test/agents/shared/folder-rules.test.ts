import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchesWildcard } from '../../../lib/agents/shared/folder-rules.ts';

test('a wildcard matches what its regular expression does', () => {
  const from = (...letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 7 });
  const property = fc.property(from('a', 'b', '*'), from('a', 'b', '*', '?'), (text, pattern) => {
    expect(matchesWildcard(text, pattern)).toBe(
      new RegExp(`^${pattern.replaceAll('?', '.').replaceAll('*', '.*')}$`).test(text),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('a pattern made to backtrack ends', () =>
  expect(matchesWildcard('a'.repeat(2000), `${'*a'.repeat(200)}b`)).toBe(false));
