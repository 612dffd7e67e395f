import { expect, test } from 'vitest';
import { parseData } from '../../lib/settings/parse.ts';

test.each([
  ['a.json', '\ufeff{"a": [1]}'],
  ['.babelrc', '{"a": 0, /* later wins */ "a": [1,],}'],
  ['a.TOML', 'a = [1]\r\n'],
  ['a.yml', 'a: 0\na: [1]'],
  ['a.yaml', '<<: {a: [1]}'],
])('reads %s', (name, text) => expect(parseData(name, text)).toEqual({ a: [1] }));

test.each([
  ['a.json', '{\n"a" 1}'],
  ['a.toml', 'a = 1\nb ='],
  ['a.yaml', 'a: 1\nb: *missing'],
])('names the line of an error in %s', (name, text) => expect(() => parseData(name, text)).toThrow(`${name}:2: `));
