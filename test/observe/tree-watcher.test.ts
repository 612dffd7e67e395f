import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { openInotify } from '../../lib/observe/inotify.ts';
import { TreeWatcher } from '../../lib/observe/tree-watcher.ts';
import { Camera } from '../../lib/snapshots/camera.ts';
import { changesBetween } from '../../lib/snapshots/changes.ts';
import { TreeReader } from '../../lib/snapshots/tree.ts';
import { findProject } from '../../lib/trust/project.ts';
import { sandbox } from '../support/sandbox.ts';

const onLinux = test.runIf(process.platform === 'linux');

/** `changed` runs some work and gives what the next snapshot finds. */
function watch(open = openInotify) {
  const box = sandbox({ git: false, files: { a: '', b: '', 'deep/c': '' } });
  const notes = [];
  const watcher = new TreeWatcher(box.project, (text) => notes.push(text), open);
  onTestFinished(() => watcher.close());
  const camera = new Camera(findProject(box.project), watcher);
  const changed = (work) => {
    const before = camera.look();
    work();
    return changesBetween(new TreeReader(camera.store), before, camera.look()).map(({ path }) =>
      path.slice(box.project.length),
    );
  };
  return { box, notes, watcher, changed };
}

onLinux('it names what was written, and not what was read', () => {
  const { box, watcher, changed } = watch();
  changed(() => {});
  box.read('a');
  box.write({ 'deep/sixteen-bytes-xx': '', b: 'x' });
  expect(watcher.changed()).toEqual([`${box.project}/deep/sixteen-bytes-xx`, `${box.project}/b`]);
  expect(watcher.changed()).toEqual([]);
});

onLinux('a change that a full queue lost is found by a rescan, which is noted', () => {
  const { box, notes, changed } = watch();
  const most = Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  const found = changed(() => {
    for (let event = 0; event <= most; event++) fs.chmodSync(`${box.project}/${event % 2 ? 'a' : 'b'}`, 0o644);
    box.write({ 'deep/c': 'lost' });
  });
  expect([found, notes]).toEqual([['/deep/c'], [expect.stringContaining('scanned again')]]);
});

const failWith = (code) => () => {
  throw Object.assign(new Error(code), { code });
};

test.each([
  ['the watch limit', () => ({ add: failWith('ENOSPC'), drain: () => [], close() {} }), [/max_user_watches/]],
  ['the instance limit', failWith('EMFILE'), [/max_user_instances/]],
  ['a system without inotify', () => undefined, []],
])('at %s, every snapshot scans', (_, open, expected) => {
  const { box, notes, changed } = watch(open);
  for (const text of ['1', '2']) expect(changed(() => box.write({ 'deep/c': text }))).toEqual(['/deep/c']);
  expect(notes).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});
