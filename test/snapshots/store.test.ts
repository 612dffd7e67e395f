import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DAY_MS, noteToday } from '../../lib/history/days.ts';
import { listSnapshots } from '../../lib/snapshots/list.ts';
import { Store } from '../../lib/snapshots/store.ts';
import { sandbox } from '../support/sandbox.ts';
import { setLimits, sh, startSession, undo } from './support.ts';

const filesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .map((name) => ({ name: `${folder}/${name}`, stats: fs.statSync(`${folder}/${name}`) }));

test('the store stays under its ceiling, keeps the newest snapshots, and is private', () => {
  const box = sandbox({ git: false });
  setLimits(box, { maxStoreMB: 2 });
  const [session, idle] = [startSession(box), startSession(box)];
  const store = Store.of(session.project);
  const versions = Array.from({ length: 15 }, () => randomBytes(150_000).toString('hex'));
  const snapshots = versions.map((data) => {
    const snapshot = session.call(() => box.write({ data }));
    const stored = filesIn(store.folder).reduce((sum, { stats }) => sum + (stats.isFile() ? stats.size : 0), 0);
    expect(stored).toBeLessThan(2 * 1024 * 1024);
    return snapshot;
  });
  expect(session.notes().join()).toContain('oldest snapshots were pruned');
  expect(() => undo(box, { snapshot: snapshots[2] })).toThrow(/pruned/);
  undo(box, { snapshot: snapshots.at(-2) });
  expect(box.read('data')).toBe(versions.at(-3));
  undo(box, { snapshot: idle.call('rm data') });
  expect(box.read('data')).toBe(versions.at(-3));
  expect(filesIn(`${box.home}/.local/state/tori/snapshots`).filter(({ stats }) => stats.mode & 0o077)).toEqual([]);
});

test("in a project too large for the store, ignored data and history give way to the person's work", () => {
  const box = sandbox({ files: { '.gitignore': 'data/\n' } });
  setLimits(box, { maxStoreMB: 2 });
  sh(
    box,
    `mkdir data; for n in 1 2 3 4 5 6; do head -c 200000 /dev/urandom > data/$n; done
    git hash-object -w data/*; head -c 100000 /dev/urandom > work`,
  );
  const session = startSession(box);
  const uncovered = (path, part) => session.recorder.uncovered([{ path: `${box.project}${path}`, part }]);
  expect(uncovered('/data', 'all')).toMatch(/^data\/\d does not fit/);
  expect(uncovered('', 'refs')).toMatch(/history does not fit/);
  expect(uncovered('/work', 'all')).toBeUndefined();
});

test("old snapshots go, whichever project's they are, but not because the clock jumped", () => {
  const box = sandbox({ git: false, files: { '.env': 'A=1' } });
  startSession(box).close();
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 4000 * DAY_MS });
  onTestFinished(() => vi.useRealTimers());
  noteToday();
  startSession(box, box.temp).recorder.warmUp(true);
  expect(listSnapshots(box.project)).toHaveLength(1);
  for (let day = 0; day < 37; day++) {
    vi.setSystemTime(Date.now() + DAY_MS);
    noteToday();
  }
  startSession(box, box.temp).recorder.warmUp(true);
  expect(fs.existsSync(Store.of({ main: box.project }).folder)).toBe(false);
  expect(listSnapshots(box.temp)).toHaveLength(2);
});

test('a session goes on when its store is deleted, and the next mends a store that a power cut damaged', () => {
  const box = sandbox({ git: false, files: { a: 'precious' } });
  const session = startSession(box);
  const { folder } = Store.of(session.project);
  fs.rmSync(folder, { recursive: true });
  undo(box, { snapshot: session.call('rm a') });
  expect([box.read('a'), session.notes().join()]).toEqual(['precious', expect.stringContaining('was deleted')]);

  for (const isLost of [(size) => size === 8, () => true]) {
    for (const { name, stats } of filesIn(`${folder}/objects`))
      if (stats.isFile() && isLost(stats.size)) fs.truncateSync(name);
    undo(box, { snapshot: startSession(box).call('rm a') });
    expect(box.read('a')).toBe('precious');
  }
});

test('a damaged object is reported, and never written over a file', () => {
  const box = sandbox({ git: false, files: { a: 'precious' } });
  const session = startSession(box);
  session.call('printf new > a');
  const { name } = filesIn(`${Store.of(session.project).folder}/objects`).find(({ stats }) => stats.size === 8);
  fs.writeFileSync(name, 'precioux');
  expect(() => undo(box)).toThrow(/damaged/);
  expect([fs.readdirSync(box.project), box.read('a')]).toEqual([['a'], 'new']);
});
