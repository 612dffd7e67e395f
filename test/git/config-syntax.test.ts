import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatConfig, formatParameters, parseConfig } from '../../lib/git/config-syntax.ts';

function byGit(input, env = {}) {
  const source = env.GIT_CONFIG_PARAMETERS ? [] : ['-f', '-'];
  const options = { input, cwd: '/', encoding: 'utf8', env: { PATH: '/usr/bin', GIT_CONFIG_NOSYSTEM: '1', ...env } };
  const { status, stdout } = spawnSync('git', ['config', '-z', '--list', ...source], options);
  if (status !== 0) return undefined;
  return [...stdout.matchAll(/([^\0\n]*)(?:\n([^\0]*))?\0/g)].map(([, key, value]) => ({ key, value }));
}

const some = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((parts) => parts.join(''));
const header = fc.constantFrom(
  '[core]',
  '[A.b]',
  '[a "B.c"]',
  '[a\t"x\\"\\y]"]',
  '[a ""]',
  '[a.b "c"]',
  '[a "x" ]',
  '[ "x"]',
);
const value = some(
  'a',
  'é',
  ' ',
  '"',
  '""',
  '" # "',
  '#',
  ';',
  '\\\n',
  '\\\r\n',
  '\\n',
  '\\\\',
  '\\"',
  '=',
  '[b]',
  '\\',
);
const line = fc.oneof(
  header,
  fc.tuple(fc.constantFrom('Key=', ' k-1 = ', '\tk\t=', 'flag', '# c', '\rk='), value).map((parts) => parts.join('')),
  fc.constant('flag'),
);
const file = fc
  .tuple(header, fc.array(fc.tuple(fc.constantFrom('\n', '\n', '\r\n', ' '), line), { maxLength: 4 }))
  .map((parts) => parts.flat(2).join(''));

test('a file means what it means to git', () => {
  let valid = 0;
  fc.assert(
    fc.property(file, (text) => {
      const expected = byGit(text);
      if (expected) valid++;
      // Only a new git keeps a tab or a return that stands unquoted inside a value.
      const blanked = (settings) => settings?.map(({ key, value }) => [key, value?.replace(/[\t\r]/g, ' ')]);
      expect(blanked(parseConfig(text))).toEqual(blanked(expected));
    }),
    { seed: 1, numRuns: 400 },
  );
  expect(valid).toBeGreaterThan(100);
});

test('git reads back what tori writes, as a file and as a variable', () => {
  const text = some('a', '.', '=', ' ', '"', "'", '\\', '!', '#', ']', 'é');
  const setting = fc.record({
    key: text.map((name) => `filter.${name}.clean`),
    value: fc.option(fc.oneof(text, value), { nil: undefined }),
  });
  fc.assert(
    fc.property(fc.array(setting, { minLength: 1, maxLength: 8 }), (settings) => {
      expect(byGit(formatConfig(settings))).toEqual(settings);
      expect(byGit('', { GIT_CONFIG_PARAMETERS: formatParameters(settings) })).toEqual(settings);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('a byte-order mark changes nothing', () => {
  expect(parseConfig('\ufeff[Core]\r\n\tPager = x\r\n')).toEqual([{ key: 'core.pager', value: 'x' }]);
});
