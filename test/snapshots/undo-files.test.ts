import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyUndo, planUndo } from '../../lib/snapshots/undo.ts';
import { sandbox } from '../support/sandbox.ts';
import { picture, setLimits, sh, startSession, undo } from './support.ts';

const NAMES = ['a', 'b', 'A b', 'caf\xc3\xa9', '\xff\xfe', 'new\nline', '-rf', '__proto__'];
const pathOf = fc.array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
const operation = fc.record({
  kind: fc.constantFrom('file', 'file', 'folder', 'link', 'remove', 'move', 'mode', 'append'),
  path: pathOf,
  other: pathOf,
  bytes: fc.uint8Array({ maxLength: 20 }),
  mode: fc.constantFrom(0o700, 0o755, 0o775, 0o1777),
});

function perform(root, { kind, path, other, bytes, mode }) {
  const raw = (name) => Buffer.from(`${root}/${name}`, 'latin1');
  const statOf = (name) => fs.lstatSync(raw(name), { throwIfNoEntry: false });
  const remove = (name) => {
    if (statOf(name)?.isDirectory()) {
      for (const child of fs.readdirSync(raw(name), 'latin1')) remove(`${name}/${child}`);
      fs.rmdirSync(raw(name));
    } else if (statOf(name)) fs.unlinkSync(raw(name));
  };
  const parents = path.split('/').map((_, depth, names) => names.slice(0, depth).join('/'));
  for (const parent of parents.filter(Boolean)) {
    if (statOf(parent)?.isDirectory()) continue;
    remove(parent);
    fs.mkdirSync(raw(parent));
  }
  const source = other.split('/')[0];
  if (kind === 'mode') return statOf(path)?.isSymbolicLink() === false && fs.chmodSync(raw(path), mode);
  if (kind === 'append') return statOf(path)?.isFile() && fs.appendFileSync(raw(path), bytes);
  remove(path);
  if (kind === 'file') fs.writeFileSync(raw(path), bytes);
  if (kind === 'folder') fs.mkdirSync(raw(path));
  if (kind === 'link') fs.symlinkSync(Buffer.from(other, 'latin1'), raw(path));
  if (kind === 'move' && statOf(source) && source !== path.split('/')[0]) fs.renameSync(raw(source), raw(path));
}

// macOS refuses names that are not UTF-8.
if (process.platform === 'darwin') NAMES.splice(NAMES.indexOf('\xff\xfe'), 1);

test('any tree survives snapshot, damage and undo, and the undo can be undone', () => {
  const box = sandbox({ git: false });
  const operations = fc.array(operation, { maxLength: 10 });
  let run = 0;
  const property = fc.property(operations, fc.array(operations, { minLength: 1, maxLength: 3 }), (setUp, calls) => {
    const root = `${box.project}/${run++}`;
    fs.mkdirSync(root);
    for (const each of setUp) perform(root, each);
    const before = picture(root);
    const session = startSession(box, root);
    for (const call of calls) session.call(() => call.forEach((each) => perform(root, each)));
    session.close();
    const damaged = picture(root);
    const { snapshot, left } = undo(box, { cwd: root });
    expect([picture(root), left]).toEqual([before, []]);
    if (snapshot) undo(box, { snapshot });
    expect(picture(root)).toEqual(damaged);
  });
  fc.assert(property, { seed: 3, numRuns: 100 });
});

test('a folder of many files is restored, whether it grows or shrinks past a split listing', () => {
  const box = sandbox({ git: false });
  sh(box, 'mkdir many few; for n in $(seq 600); do echo $n > many/$n; done');
  const before = picture(box.project);
  const session = startSession(box);
  session.call('echo x > many/7; rm many/8; touch many/new');
  session.call('mv many/* few');
  expect(session.changes()[0]).toEqual(['call-1', 'added many/new', 'deleted many/8', 'modified many/7']);
  undo(box);
  expect(picture(box.project)).toEqual(before);
});

test('a folder that the person made and ignored later is left alone, though .gitignore goes back', () => {
  const box = sandbox({ files: { '.gitignore': '' } });
  const session = startSession(box);
  session.call('echo private/ > .gitignore');
  box.write({ 'private/notes.txt': 'mine' });
  expect(undo(box).left).toEqual(['private/notes.txt: theirs']);
  expect([box.read('.gitignore'), box.read('private/notes.txt')]).toEqual(['', 'mine']);
});

test('a folder that a change to .gitignore hides or reveals is neither deleted nor rewritten', () => {
  const box = sandbox({ files: { '.gitignore': 'dist/\n', 'dist/a.js': 'a' } });
  box.write({ 'build/b.js': 'b' });
  const before = picture(box.project);
  const session = startSession(box);
  session.call('echo build/ > .gitignore');
  expect(session.changes()).toEqual([['call-1', 'modified .gitignore']]);
  undo(box);
  expect(picture(box.project)).toEqual(before);
});

test("the person's edits stay, and one that the agent then destroyed comes back", () => {
  const box = sandbox({ files: { later: '0', between: '0', destroyed: '0', own: '0' } });
  const session = startSession(box);
  session.call('for f in later destroyed own; do printf agent > $f; done; mkdir new; touch new/a');
  box.write({ between: 'person', destroyed: 'person' });
  session.call('git checkout -- destroyed');
  box.write({ later: 'person', 'new/b': 'person' });
  expect(undo(box).left).toEqual(['between: theirs', 'later: theirs', 'new/b: theirs']);
  expect(['later', 'between', 'destroyed', 'own'].map(box.read)).toEqual(['person', 'person', 'person', '0']);
  expect(fs.readdirSync(`${box.project}/new`)).toEqual(['b']);
  undo(box, { paths: ['later'], force: true });
  expect(box.read('later')).toBe('0');
});

test("another session's change stays, even one made while this session's command ran", () => {
  const box = sandbox({ files: { a: '0', b: '0' } });
  const [first, second] = [startSession(box), startSession(box)];
  const long = first.begin('make');
  second.call('printf 2 > b', ['b']);
  box.write({ a: '1' });
  long.end();
  const { left, warnings } = undo(box, { snapshot: long.snapshot });
  expect([box.read('a'), box.read('b'), left]).toEqual(['0', '2', ['b: theirs']]);
  expect(warnings.join()).toContain(`Another session, ${second.id}`);
});

test('a file edited between the preview and the answer is not overwritten', () => {
  const box = sandbox({ files: { a: '0', b: '0' } });
  startSession(box).call('echo 1 | tee a b');
  const plan = planUndo({ cwd: box.project });
  box.write({ a: 'person' });
  expect(applyUndo(plan).failures).toHaveLength(1);
  expect([box.read('a'), box.read('b')]).toEqual(['person', '0']);
});

test('nothing is written through a link that took the place of a folder', () => {
  const box = sandbox({ files: { 'agent/f': '0', 'person/f': '0' } });
  startSession(box).call('rm -r agent person/f; ln -s ~ agent');
  sh(box, 'rmdir person; ln -s ~ person');
  expect(undo(box).left).toEqual(['person: theirs', 'person/f: blocked']);
  expect([box.read('agent/f'), fs.existsSync(`${box.home}/f`)]).toEqual(['0', false]);
});

test('what no snapshot held is left alone and listed, but a file that grew too large goes back', () => {
  const box = sandbox({ files: { small: '0' } });
  setLimits(box, { maxFileMB: 1 });
  sh(box, 'head -c 2000000 /dev/zero > big; mkfifo pipe');
  const session = startSession(box);
  session.call('cp big small; cp big copy; echo >> big; mkdir -p node_modules/x; touch new');
  const { left, snapshot } = undo(box);
  expect([left, box.read('small')]).toEqual([['big: large', 'copy: large', 'node_modules: rebuilt'], '0']);
  expect(fs.readdirSync(box.project).sort()).toEqual(['.git', 'big', 'copy', 'node_modules', 'pipe', 'small']);
  expect(session.notes()[0]).toBe('Left out of snapshots: big is larger than 1 MB.');
  undo(box, { snapshot });
  expect(box.read('small')).toHaveLength(2_000_000);
});

test('with nothing named, undo picks the latest turn that left a change, and doing it twice is harmless', () => {
  const box = sandbox({ files: { a: '0' } });
  const session = startSession(box);
  for (const calls of [
    ['printf 1 > a'],
    ['printf 2 > a', 'printf 3 > a'],
    ['touch x', 'rm x; mkdir node_modules'],
    ['true'],
  ]) {
    for (const call of calls) session.call(call);
    session.turn();
  }
  undo(box);
  expect([box.read('a'), undo(box).done]).toEqual(['1', []]);
  session.call('printf 4 > a');
  undo(box, { turn: 1 });
  expect(box.read('a')).toBe('0');
});

test('single paths are restored with their staged versions and their folders, and nothing else', () => {
  const box = sandbox({ files: { 'src/a': '0', 'src/b': '0', c: '0' } });
  const session = startSession(box);
  session.call('git rm -qr src; git commit -qm Gone');
  session.turn();
  session.call('printf 1 > c');
  undo(box, { paths: ['src/a'] });
  expect(box.git('status', '--porcelain')).toBe(' M c\nA  src/a\n');
});

test('what a background process deleted between calls comes back by force', () => {
  const box = sandbox({ git: false, files: { a: '0' } });
  const session = startSession(box);
  sh(box, 'rm a');
  session.turn();
  expect(undo(box).done).toEqual([]);
  undo(box, { paths: ['a'], force: true });
  expect(box.read('a')).toBe('0');
});

test.each([
  ['in one call', ['rm -rf src/target']],
  ['with the folder above it', ['rm -rf src']],
  ['and made again', ['rm -rf src/target', 'mkdir src/target', ': > .gitignore']],
])('a stored folder that became ignored comes back after it is deleted %s', (_, calls) => {
  const box = sandbox({ files: { '.gitignore': '' } });
  box.write({ 'src/target/a.js': 'a', 'src/target/deep/b.js': 'b' });
  const before = picture(box.project);
  const session = startSession(box);
  for (const call of ['echo more >> src/target/a.js', 'echo target > .gitignore', ...calls]) session.call(call);
  session.close();
  expect(undo(box).left).toEqual([]);
  expect(picture(box.project)).toEqual(before);
});
