import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { openQueue } from '../../lib/session/queue.ts';

const HOUR = 3_600_000;

test('work runs in order, also after a failure', async () => {
  const { inOrder } = openQueue();
  const done = [];
  const failed = inOrder(() => setImmediate().then(() => Promise.reject(new Error(String(done.push('first'))))));
  await Promise.all([expect(failed).rejects.toThrow(), inOrder(() => done.push('second'))]);
  expect(done).toEqual(['first', 'second']);
});

test.each(['before', 'during'])('a pause holds up no work that is asked for %s it', async (when) => {
  const { inOrder, pause } = openQueue();
  const done = [];
  void inOrder(() => pause(HOUR).then(() => done.push('paused')));
  if (when === 'during') await setImmediate();
  expect(done).toEqual([]);
  await inOrder(() => done.push('next'));
  expect(done).toEqual(['paused', 'next']);
});
