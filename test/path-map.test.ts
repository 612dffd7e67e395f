import { expect, test } from 'vitest';
import { PathMap } from '../lib/path-map.ts';

test('it answers as a Map does, whatever the names', () => {
  let seed = 1;
  const pick = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];
  const parts = ['', '/', 'a', 'b/', 'é', '\0', '😀', 'A', 'file.js', '../', 'costarring', 'liquid'];
  const [ours, plain] = [new PathMap(), new Map()];
  for (let step = 0; step < 20_000; step++) {
    const path = Array.from({ length: pick([1, 3, 4]) }, () => pick(parts)).join('');
    if (ours.has(path) !== plain.has(path) || ours.get(path) !== plain.get(path)) expect.fail(JSON.stringify(path));
    const value = pick([undefined, step]);
    for (const map of pick([[], [ours, plain]])) map.set(path, value);
  }
  expect(plain.size).toBeGreaterThan(2000);
  expect([...ours]).toEqual([...plain]);
  const [gone] = plain.keys();
  for (const map of [ours, plain]) map.delete(gone);
  expect([ours.has(gone), ...ours.values()]).toEqual([false, ...plain.values()]);
});
