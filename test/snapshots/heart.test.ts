import { expect, onTestFinished, test, vi } from 'vitest';
import { TreeWatcher } from '../../lib/observe/tree-watcher.ts';
import { startHeart } from '../../lib/snapshots/heart.ts';
import { sandbox } from '../support/sandbox.ts';

function start(watcher) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
  onTestFinished(() => vi.useRealTimers());
  const beat = vi.fn();
  const stop = startHeart(beat, watcher);
  onTestFinished(stop);
  return { beat, stop };
}

test.runIf(process.platform === 'linux')('it sleeps while the tree is still, and a change wakes it', async () => {
  const box = sandbox({ git: false });
  const watcher = new TreeWatcher(box.project, () => {});
  onTestFinished(() => watcher.close());
  watcher.watch(box.project);
  const { beat } = start(watcher);
  for (const [beats, name] of ['a', 'b'].entries()) {
    vi.advanceTimersByTime(3_600_000);
    await new Promise(setImmediate);
    expect([beat.mock.calls.length, vi.getTimerCount()]).toEqual([beats, 0]);
    box.write({ [name]: '' });
    while (beat.mock.calls.length === beats) await new Promise(setImmediate);
  }
  expect(watcher.changed()).toEqual([`${box.project}/a`, `${box.project}/b`]);
});

test('without a watch it beats by the clock, until it is stopped', () => {
  const { beat, stop } = start(undefined);
  vi.advanceTimersByTime(3000);
  stop();
  vi.advanceTimersByTime(3000);
  expect(beat).toHaveBeenCalledTimes(3);
});
