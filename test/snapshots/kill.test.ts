// A kill is played by letting the first N writes through and no more, for every N. One test uses the real signal.
import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { listSnapshots } from '../../lib/snapshots/list.ts';
import { prune } from '../../lib/snapshots/prune.ts';
import { Store } from '../../lib/snapshots/store.ts';
import { walk } from '../../lib/snapshots/tree.ts';
import { applyUndo, planUndo } from '../../lib/snapshots/undo.ts';
import { sandbox, TORI } from '../support/sandbox.ts';
import { picture, sh, startSession, stateOf, undo } from './support.ts';

const WRITES = ['writeFile', 'appendFile', 'rename', 'mkdir', 'rmdir', 'rm', 'unlink', 'symlink', 'chmod', 'fchmod'];

/** Whether the work was cut short. */
function killAfter(writes, work) {
  let left = writes;
  const spies = WRITES.map((name) => {
    const real = fs[`${name}Sync`];
    return vi.spyOn(fs, `${name}Sync`).mockImplementation((...args) => {
      if (left-- <= 0) throw new Error('killed');
      return real(...args);
    });
  });
  try {
    work();
  } catch (error) {
    if (left >= 0) throw error;
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
  return left < 0;
}

const FILES = { a: 'a', 'folder/b': 'b', swap: 'file' };
const SET_UP = 'rm -r .git/hooks; git branch old; echo s > a; git stash -q; echo staged > a; git add a; echo work > a';
const DAMAGE = `git reset -q --hard; git branch -qD old; git stash drop -q; git prune
  rm -r folder swap; mkdir swap; touch swap/c; ln -s a folder; echo new > new`;

test('an undo that is killed at any write is finished by the next', () => {
  const box = sandbox({ files: FILES });
  sh(box, SET_UP);
  const before = stateOf(box);
  const session = startSession(box);
  let writes = 0;
  for (let killed = true; killed; writes++) {
    session.turn();
    session.call(DAMAGE);
    const plan = planUndo({ cwd: box.project });
    killed = killAfter(writes, () => applyUndo(plan));
    expect(undo(box).left, `after ${writes} writes`).toEqual([]);
    expect(stateOf(box), `after ${writes} writes`).toEqual(before);
  }
  expect(writes).toBeGreaterThan(30);
});

test('an undo that is killed at any write can itself be undone', () => {
  const box = sandbox({ git: false, files: FILES });
  startSession(box).call('rm -r folder swap; mkdir swap; echo c > swap/c; echo x > a; echo new > new');
  const damaged = picture(box.project);
  for (let [writes, killed] = [0, true]; killed; writes++) {
    const known = listSnapshots(box.project).map(({ id }) => id);
    killed = killAfter(writes, () => undo(box));
    const own = listSnapshots(box.project).findLast(({ id }) => !known.includes(id));
    if (own) undo(box, { snapshot: own.id });
    expect(picture(box.project), `after ${writes} writes`).toEqual(damaged);
  }
});

test('a call whose closing snapshot is killed at any write is still undone', () => {
  const box = sandbox({ git: false, files: FILES });
  const before = picture(box.project);
  let writes = 0;
  for (let killed = true; killed; writes++) {
    const session = startSession(box);
    const call = session.begin('damage');
    sh(box, `rm -r folder; echo ${writes} > a; echo ${writes}x > new`);
    killed = killAfter(writes, () => (call.end(), session.close()));
    session.close();
    undo(box);
    expect(picture(box.project), `after ${writes} writes`).toEqual(before);
  }
  expect(writes).toBeGreaterThan(8);
});

test('after a kill, what the person wrote later is not laid on the call', () => {
  const box = sandbox({ git: false, files: { gone: '0', later: '0' } });
  const session = startSession(box);
  const call = session.begin('rm gone');
  sh(box, 'rm gone');
  killAfter(0, () => call.end());
  session.close();
  const [{ log }] = listSnapshots(box.project);
  fs.utimesSync(log.file, new Date(Date.now() - 60_000), new Date(Date.now() - 60_000));
  box.write({ later: 'person' });
  expect(undo(box).left).toEqual(['later: theirs']);
  expect([box.read('gone'), box.read('later')]).toEqual(['0', 'person']);
});

test('a first snapshot or a pruning that is killed leaves every listed snapshot whole', () => {
  const box = sandbox({ git: false, files: FILES });
  const store = Store.of({ main: box.project });
  const checkAll = () => {
    for (const { roots } of listSnapshots(box.project)) {
      for (const [, entry] of walk(store, roots[box.project], '')) if (entry.kind === 'file') store.read(entry.id);
    }
  };
  for (let [writes, killed] = [0, true]; killed; writes++) {
    fs.rmSync(store.folder, { recursive: true, force: true });
    killed = killAfter(writes, () => startSession(box));
    const session = startSession(box);
    for (const step of [1, 2, 3, 4]) session.call(() => box.write({ 'folder/b': `${writes} ${step}` }));
    killAfter(writes, () => prune(store, 1));
    checkAll();
    undo(box, { snapshot: session.call(() => fs.rmSync(`${box.project}/a`)) });
    expect(box.read('a')).toBe('a');
  }
});

test('tori undo survives a real SIGKILL', async () => {
  const box = sandbox({ files: FILES });
  sh(box, SET_UP);
  const before = stateOf(box);
  startSession(box).call(`${DAMAGE}; rm -rf .git`);
  box.writeHome({
    'kill.cjs': `const fs = require('fs'), { renameSync } = fs;
      fs.renameSync = (from, to) => {
        renameSync(from, to);
        if (String(from).endsWith('.tori-undo')) process.kill(process.pid, 'SIGKILL');
      };`,
  });
  const attempt = () => box.run(process.execPath, ['--require', `${box.home}/kill.cjs`, TORI, 'undo', '--yes']);
  let kills = 0;
  while ((await attempt()).signal === 'SIGKILL') expect(++kills).toBeLessThan(10);
  expect(kills).toBeGreaterThan(3);
  expect(stateOf(box)).toEqual(before);
});
