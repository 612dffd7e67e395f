import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { Camera } from '../../lib/snapshots/camera.ts';
import { changesBetween } from '../../lib/snapshots/changes.ts';
import { changedFiles } from '../../lib/snapshots/files-changed.ts';
import { readListing, TreeReader } from '../../lib/snapshots/tree.ts';
import { findProject } from '../../lib/trust/project.ts';
import { sandbox } from '../support/sandbox.ts';

test('a folder is stored and compared rightly as it grows past one listing and shrinks again', () => {
  const box = sandbox({ git: false });
  const camera = new Camera(findProject(box.project));
  let [before, had] = [camera.look(), 0];
  for (const count of [500, 700, 900, 513, 512, 600, 0]) {
    for (let n = had; n < count; n++) fs.writeFileSync(`${box.project}/${n}`, '');
    for (let n = count; n < had; n++) fs.unlinkSync(`${box.project}/${n}`);
    const now = camera.look();
    const changed = changedFiles(changesBetween(new TreeReader(camera.store), before, now));
    const names = Array.from({ length: Math.abs(count - had) }, (_, n) => Math.min(count, had) + n);
    const expected = names.map((name) => `${count > had ? 'added' : 'deleted'} ${box.project}/${name}`);
    expect(changed.map(({ change, path }) => `${change} ${path}`).sort()).toEqual(expected.sort());
    expect(readListing(camera.store, now[box.project]).size).toBe(count);
    [before, had] = [now, count];
  }
});

test('without a watcher, a suspect is read again though its times are unchanged', () => {
  const box = sandbox({ git: false, files: { a: '', database: '' } });
  const now = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 10_000);
  const opened = [];
  const camera = new Camera(findProject(box.project), undefined, {
    reading: (file, read) => (opened.push(file), read()),
  });
  camera.look();
  opened.length = 0;
  camera.suspect(`${box.project}/database`);
  camera.look();
  camera.look();
  now.mockRestore();
  expect(opened).toEqual([`${box.project}/database`]);
});
