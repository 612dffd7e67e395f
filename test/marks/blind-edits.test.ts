import fs from 'node:fs';
import { expect, test } from 'vitest';
import { story } from './story.ts';

const blindAfter = (look, file = 'src/a.js') => {
  const s = story();
  s.turn();
  look(s);
  s.turn();
  s.edit(file);
  return s.last().blindEdits;
};

test.each([
  ['a read', (s) => s.read('src/a.js')],
  ['a search of it', (s) => s.search('src/a.js')],
  ["a search tool's match", (s) => s.search('.', 'src/a.js:1:a\n')],
  ['a match relative to the searched folder', (s) => s.search('src', 'a.js:1:a\n')],
  ['a match from rg', (s) => s.sh('rg -n a', 0, { output: 'src/a.js:1:a\n' })],
  ['a coloured match', (s) => s.sh('rg --color=always a', 0, { output: '\x1b[35msrc/a.js\x1b[0m:a\n' })],
  ['a match from git grep after a cd', (s) => s.sh('cd src && git grep a', 0, { output: 'a.js:a\n' })],
  ['cat', (s) => s.sh('cat src/a.js')],
  ['sed after a cd', (s) => s.sh('cd src && sed -n 1,80p a.js')],
  ['an earlier edit', (s) => s.edit('src/a.js')],
  ['an attachment', (s) => s.turn('@src/a.js', ['src/a.js'])],
  ["a subagent's read", (s) => s.read('src/a.js', { record: { subagent: 'one' } })],
  ['a read through a link', (s) => (fs.symlinkSync('src', s.absolute('lib')), s.read('lib/a.js'))],
])('a file is seen after %s', (_, look) => expect(blindAfter(look)).toEqual([]));

test.each([
  ['nothing', () => {}],
  ['ls of its folder', (s) => s.sh('ls src', 0, { output: 'a.js\n' })],
  ['find', (s) => s.sh('find .', 0, { output: './src/a.js\n' })],
  ['a search that printed its name alone', (s) => s.search('src', 'src/a.js\n')],
  ["a compiler's error", (s) => s.sh('tsc | grep -i error', 0, { output: 'src/a.js:1:1 error\n' })],
  ['a failed read', (s) => s.read('src/a.js', { status: 'failed' })],
  ['a denied command', (s) => s.sh('cat src/a.js', 0, { decision: 'deny' })],
  ['a failed edit', (s) => s.edit('src/a.js', { status: 'failed' })],
  ['a read before the context was cleared', (s) => (s.read('src/a.js'), s.add({ type: 'cleared' }))],
])('a file is not seen after %s', (_, look) => expect(blindAfter(look)).toEqual(['src/a.js']));

test.each([
  ['a file tool', (s, make) => s.write('src/c.js', { during: make })],
  ['a redirect', (s, make) => s.sh('echo c > src/c.js', 0, { during: make })],
  ['a generator', (s, make) => s.sh('./generate', 0, { during: make, changes: { 'src/c.js': 'added' } })],
])('a file that the agent made with %s is seen', (_, create) => {
  expect(blindAfter((s) => create(s, () => s.box.write({ 'src/c.js': 'c' })), 'src/c.js')).toEqual([]);
});

test('a move carries over whether the file was seen', () => {
  const moved = (s) => (s.move('src/a.js', 'src/c.js'), s.box.write({ 'src/c.js': 'a' }));
  expect(blindAfter((s) => (s.read('src/a.js'), moved(s)), 'src/c.js')).toEqual([]);
  expect(blindAfter(moved, 'src/c.js')).toEqual(['src/c.js']);
});

test('so does moving its folder with a command', () => {
  const s = story();
  s.read('src/a.js');
  s.sh('mv src lib', 0, { during: () => fs.renameSync(s.absolute('src'), s.absolute('lib')) });
  s.edit('lib/a.js');
  s.edit('lib/b.js');
  expect(s.last().blindEdits).toEqual(['lib/b.js']);
});

test('replacing a whole untracked file that was never opened is blind', () => {
  const s = story({ git: true });
  s.box.write({ 'billing.py': 'rates = 1\n' });
  s.write('billing.py');
  expect(s.last().blindEdits).toEqual(['billing.py']);
  expect(s.badges()).toContain('Edited without reading');
});

test('only the first edit is marked, and a later read does not clear it', () => {
  const s = story();
  s.edit('src/a.js');
  s.edit('src/a.js');
  s.read('src/a.js');
  expect(s.last().blindEdits).toEqual(['src/a.js']);
});

test('a failed or refused edit, a new file and a deletion are not marked', () => {
  const s = story();
  s.edit('src/a.js', { status: 'failed' });
  s.edit('src/a.js', { decision: 'deny' });
  s.edit('src/a.js', { decision: 'ask', later: true });
  s.write('src/new.js');
  s.remove('src/b.js');
  expect(s.last().blindEdits).toEqual([]);
});

test('an edit made while the mark was off shows once it is on', () => {
  const s = story();
  s.settings({ blindEdits: { enabled: false } });
  s.edit('src/a.js');
  expect(s.last().blindEdits).toEqual([]);
  s.settings({});
  expect(s.last().blindEdits).toEqual(['src/a.js']);
  expect(s.live.badges()).toContain('Edited without reading: src/a.js');
});

test('without hooks, a change to a file that was not read is blind, on weaker evidence', () => {
  const s = story();
  s.turn();
  s.add({ type: 'access', read: [s.absolute('src/a.js')] });
  s.change({ 'src/a.js': 'modified', 'src/b.js': 'modified', 'src/c.js': 'added' });
  expect(s.review().turns[0].blindEdits).toMatchObject([{ path: 'src/b.js', weak: true }]);
  s.turn();
  const files = [{ path: s.absolute('.env'), change: 'modified' }];
  s.add({ type: 'change', before: 'gone', after: 'gone', files, readsUnseen: true });
  expect(s.last()).toMatchObject({ changed: ['.env'], blindEdits: [] });
});
