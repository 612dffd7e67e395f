import fs from 'node:fs';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { configPath } from '../../lib/paths.ts';
import { readStore, updateStore } from '../../lib/settings/json-store.ts';
import { sandbox } from '../support/sandbox.ts';

const STORE = {
  file: () => configPath('x.json'),
  version: 1,
  schema: v.object({ names: v.array(v.string()) }),
  empty: { names: [] },
};
const add = (name) => updateStore(STORE, ({ names }) => names.push(name));

test('loses none of many writes at once, and is private', async () => {
  sandbox({ git: false });
  await Promise.all([...'abcdefgh'].map(add));
  expect(readStore(STORE).data.names.toSorted().join('')).toBe('abcdefgh');
  expect([configPath(), STORE.file()].map((file) => fs.statSync(file).mode & 0o777)).toEqual([0o700, 0o600]);
  expect(fs.readdirSync(configPath())).toEqual(['x.json']);
});

test('keeps unknown keys, and a link into dotfiles', async () => {
  const box = sandbox({
    git: false,
    files: { 'x.json': { theirs: { a: 1 } } },
    homeFiles: { '.config/tori/other': '' },
  });
  fs.symlinkSync(`${box.project}/x.json`, STORE.file());
  await add('a');
  expect(JSON.parse(box.read('x.json'))).toEqual({ version: 1, names: ['a'], theirs: { a: 1 } });
});

test('takes over a lock that a killed process left', async () => {
  sandbox({ git: false });
  fs.mkdirSync(`${STORE.file()}.lock`, { recursive: true });
  fs.utimesSync(`${STORE.file()}.lock`, 1, 1);
  await add('a');
  expect(readStore(STORE).data.names).toEqual(['a']);
});

test.each([
  ['{"names": ["a"],\n"x": ', 'x.json:2: not valid JSON'],
  ['{"version": 1,\n"names": ["a", 2]}', 'x.json:2: names.1 is not as tori writes it'],
  ['{"names": ["a"],\n"version": 2}', 'x.json:2: is in format 2'],
  ['["a"]', 'x.json:1: must hold a JSON object'],
])('reads as empty and is left alone: %j', async (text, message) => {
  const box = sandbox({ git: false, homeFiles: { '.config/tori/x.json': text } });
  expect(readStore(STORE)).toMatchObject({ data: { names: [] }, damaged: expect.stringContaining(message) });
  await expect(add('b')).rejects.toThrow(message);
  expect(box.read(STORE.file())).toBe(text);
});

test('says so when its folder cannot be written', async () => {
  sandbox({ git: false, homeFiles: { '.config/tori': 'a file' } });
  await expect(add('a')).rejects.toThrow('Cannot write ~/.config/tori/x.json');
});

test('reads back any text that it wrote', async () => {
  sandbox({ git: false });
  await add('\ufffd\0\ud800 é');
  expect(readStore(STORE)).toEqual({ data: { version: 1, names: ['\ufffd\0\ud800 é'] } });
});
