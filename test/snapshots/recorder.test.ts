import fs from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { picture, sh, startSession, undo } from './support.ts';

test('an unchanged tree gets no new snapshot, and a change is recorded with its ignored files marked', () => {
  const box = sandbox({ files: { '.gitignore': '*.log\ndist/\n', a: 'a', b: 'b' } });
  const session = startSession(box);
  expect(session.call('true')).toBe(session.call('cat a; mkdir dist; touch dist/x; echo >> a; rm b; echo > c.log'));
  expect(session.records.find(({ type }) => type === 'change').files).toEqual([
    { path: `${box.project}/a`, change: 'modified' },
    { path: `${box.project}/b`, change: 'deleted' },
    { path: `${box.project}/c.log`, change: 'added', ignored: true },
  ]);
});

test('a commit is a change without files, and git status or a touch is none', () => {
  const box = sandbox({ files: { a: 'a' } });
  const session = startSession(box);
  session.call('touch a; git status; git gc -q');
  session.call('git commit -qm Empty --allow-empty');
  expect(session.changes()).toEqual([['call-2']]);
});

test("the person's edits between calls, during a file tool's question or a refused call are not the agent's", () => {
  const box = sandbox();
  const session = startSession(box);
  box.write({ between: '' });
  session.call('mkdir src; touch src/a during', ['src/a']);
  const refused = session.begin('rm -rf src');
  box.write({ refused: '' });
  refused.end(false);
  session.recorder.turnEnded();
  expect(session.changes()).toEqual([['call-1', 'added src/a']]);
  undo(box);
  expect(fs.readdirSync(box.project).sort()).toEqual(['.git', 'between', 'during', 'refused']);
});

test('of parallel calls, each change goes to one: the file tool that names it, or else the call that ends', () => {
  const box = sandbox();
  const session = startSession(box);
  const [server, edit, generate] = [session.begin('serve'), session.begin('edit', ['a']), session.begin('generate')];
  box.write({ a: '', made: '' });
  generate.end();
  edit.end();
  box.write({ served: '' });
  session.recorder.turnEnded();
  expect(session.changes()).toEqual([
    [generate.id, 'added made'],
    [edit.id, 'added a'],
    [server.id, 'added served'],
  ]);
});

test('for an agent without hooks, the whole turn is the window', () => {
  const box = sandbox();
  const session = startSession(box);
  session.turn(true);
  box.write({ early: '' });
  session.call('touch called');
  box.write({ late: '' });
  session.recorder.turnEnded();
  box.write({ afterwards: '' });
  session.turn();
  expect(session.changes()).toEqual([
    [undefined, 'added early'],
    [undefined, 'added called', 'added late'],
  ]);
  undo(box);
  expect(fs.readdirSync(box.project).sort()).toEqual(['.git', 'afterwards']);
});

test('an edit that keeps the size and time, or comes through another name, is seen', () => {
  const box = sandbox({ files: { a: '1', b: '1' } });
  sh(box, 'ln b ../outside');
  const first = startSession(box);
  first.call('touch -r a ../time; printf 2 > a; touch -r ../time a; printf 2 > ../outside');
  expect(first.changes()).toEqual([['call-1', 'modified a', 'modified b']]);
  first.close();
  sh(box, 'printf 3 > a; touch -r ../time a');
  startSession(box).call('rm a');
  undo(box);
  expect(box.read('a')).toBe('3');
});

test('changes are followed into folders that are new, moved or made again', () => {
  const box = sandbox({ git: false, files: { 'old/deep/a': '' } });
  const session = startSession(box);
  session.call('mv old new; mkdir -p old/deep');
  session.call('touch new/deep/b old/deep/c');
  session.call('cd ..; rm -r project; mkdir project');
  session.call('touch d');
  expect(session.changes()[1]).toEqual(['call-2', 'added new/deep/b', 'added old/deep/c']);
  expect(session.changes()[3]).toEqual(['call-4', 'added d']);
});

test('tracked files in a build folder are stored, also when they become tracked later', () => {
  const box = sandbox({
    files: { '.gitignore': 'dist/\n', 'build/source.sh': 'mine', 'dist/kept.js': 'k', 'dist/made.js': 'm' },
  });
  const session = startSession(box);
  sh(box, 'git add -f dist/kept.js');
  session.call('rm -r dist build');
  undo(box);
  expect(Object.keys(picture(box.project))).toEqual([
    '',
    '/.gitignore',
    '/build',
    '/build/source.sh',
    '/dist',
    '/dist/kept.js',
  ]);
});

test('unreadable files are named, and read-only folders are restored', () => {
  const box = sandbox({ git: false, files: { 'locked/a': 'a', hidden: 'h', closed: 'c' } });
  const isRoot = process.geteuid() === 0;
  sh(box, `chmod 555 locked; chmod 0 hidden; ${isRoot ? 'chown -R 65534 ..' : ''}`);
  const asUser = (work) => {
    if (isRoot) process.seteuid(65534);
    try {
      return work();
    } finally {
      if (isRoot) process.seteuid(0);
    }
  };
  // The C library is loaded from a folder that the other user may not read.
  startSession(box, box.temp);
  sh(box, isRoot ? 'chown -R 65534 ..' : '');
  const session = asUser(() => startSession(box));
  expect(session.notes()).toEqual(['Left out of snapshots: hidden cannot be read.']);
  const call = asUser(() => session.begin('damage'));
  sh(box, 'chmod 755 locked; rm locked/a; chmod 555 locked; chmod 0 closed');
  asUser(() => (call.end(), undo(box)));
  expect(['locked', 'closed'].map((name) => fs.statSync(`${box.project}/${name}`).mode & 0o777)).toEqual([
    0o555, 0o644,
  ]);
  expect(box.read('locked/a')).toBe('a');
  sh(box, 'chmod 755 locked');
});

test("tori's own state is not stored when it lies in the project, and the home folder is refused", () => {
  const box = sandbox();
  expect(() => startSession(box, box.home)).toThrow(/no snapshots of ~/);
  process.env.XDG_STATE_HOME = `${box.project}/state`;
  const session = startSession(box);
  session.call('touch a');
  expect(session.call('true')).toBe(session.call('true'));
  expect(session.changes()).toEqual([['call-1', 'added a']]);
});

test('a turn known to be whole from its start is recorded in stretches, one up to each command', () => {
  const box = sandbox();
  const session = startSession(box);
  session.turn(true);
  box.write({ own: '' });
  session.call('touch made');
  session.close();
  expect(session.changes()).toEqual([
    [undefined, 'added own'],
    [undefined, 'added made'],
  ]);
  expect(undo(box).done).toHaveLength(2);
});
