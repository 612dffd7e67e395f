// These run the built worker.
import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { IN, openInotify } from '../../lib/observe/inotify.ts';
import { openKeeper } from '../../lib/snapshots/keeper.ts';
import { findProject } from '../../lib/trust/project.ts';
import { sandbox } from '../support/sandbox.ts';
import { sh, undo } from './support.ts';

function open(folder, more = {}) {
  const records = [];
  const keeper = openKeeper({
    project: findProject(folder),
    record: (each) => records.push(each),
    session: () => 's',
    ...more,
  });
  onTestFinished(() => keeper.close());
  return { keeper, records };
}

const shell = (id) => ({ id, tool: 'shell', name: 'sh', cwd: '/' });

test('requests are done in order, a write through a link is followed, and closing ends an open call', async () => {
  const box = sandbox({ files: { a: '0', b: '0' } });
  sh(box, 'ln -s a link');
  const { keeper, records } = open(box.project);
  await keeper.turnStarted();
  const first = await keeper.beforeCall({
    ...shell('1'),
    tool: 'write_file',
    files: [{ action: 'write', path: `${box.project}/link` }],
  });
  box.write({ link: '1' });
  void keeper.afterCall('1');
  const second = await keeper.beforeCall(shell('2'));
  box.write({ b: '1' });
  await keeper.close();
  expect(records).toMatchObject([
    { id: '1', before: first, after: second, files: [{ path: `${box.project}/a` }] },
    { id: '2', before: second, files: [{ path: `${box.project}/b` }] },
  ]);
  undo(box);
  expect(box.read('a') + box.read('b')).toBe('00');
});

test('a keeper that is closed at once has stored nothing', async () => {
  const box = sandbox();
  await open(box.project).keeper.close();
  expect(box.exists(`${box.home}/.local/state/tori/snapshots`)).toBe(false);
});

test('when no snapshot can be taken, a call is told why and nothing counts as covered', async () => {
  const box = sandbox({ homeFiles: { '.local/state/tori/snapshots': 'in the way' } });
  for (const [folder, why] of [
    [box.project, /ENOTDIR/],
    [box.home, /no snapshots of ~/],
  ]) {
    const { keeper } = open(folder);
    await expect(keeper.beforeCall(shell('1'))).rejects.toThrow(why);
    expect(await keeper.uncovered([{ path: `${folder}/a`, part: 'all' }])).toMatch(why);
  }
});

test.runIf(process.platform === 'linux').each([false, true])(
  'a secret file is opened only inside ownRead, whole turn %s',
  async (wholeTurn) => {
    const box = sandbox({ files: { '.env': 'A=1' } });
    const inotify = openInotify();
    onTestFinished(() => inotify.close());
    inotify.add(`${box.project}/.env`, IN.OPEN);
    const opens = [];
    const ownRead = (file, read) => opens.push([file, inotify.drain().length, (read(), inotify.drain().length)]);
    await open(box.project, { ownRead }).keeper.turnStarted({ wholeTurn });
    expect([opens[0], inotify.drain()]).toEqual([[`${box.project}/.env`, 0, 1], []]);
  },
);

test.each([
  ['small', 10],
  ['large', 3100],
])('the first write of an agent without hooks in a %s project can be undone', async (_, count) => {
  const box = sandbox({ git: false });
  sh(box, `seq -w ${count} | xargs touch; echo work > zz; sleep 0.05`);
  const { exitCode } = await box.tori(['wrap', '--auto', 'sh', '-c', 'echo lost > zz']);
  expect([exitCode, box.read('zz')]).toEqual([0, 'lost\n']);
  undo(box);
  expect(box.read('zz')).toBe('work\n');
});

test('when a tree outgrows the main thread, the thread goes on with the turn, and nothing is lost', async () => {
  const box = sandbox({ git: false, files: { a: '0' } });
  const { keeper, records } = open(box.project);
  const started = keeper.turnStarted({ wholeTurn: true });
  box.write({ a: '1' });
  const called = keeper.beforeCall(shell('1'));
  sh(box, 'seq 2600 | xargs touch');
  await keeper.close();
  expect(records.map(({ before, files }) => [before, files.length])).toEqual([
    [await started, 1],
    ...Array(5).fill([await called, 500]),
    [await called, 100],
  ]);
  undo(box);
  expect([fs.readdirSync(box.project), box.read('a')]).toEqual([['a'], '0']);
});

test('closing at any moment of the thread’s start is harmless', async () => {
  const project = findProject(sandbox({ files: { 'a.txt': 'a' } }).project);
  for (let wait = 0; wait < 60; wait++) {
    const keeper = openKeeper({ project, record() {}, session: () => 's' });
    const started = keeper.turnStarted().catch((error) => error.message);
    await new Promise((resolve) => setTimeout(resolve, wait));
    await keeper.close();
    expect(await started).toMatch(/^\w+-\d+$|the session has ended/);
  }
});
