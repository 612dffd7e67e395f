import fc from 'fast-check';
import { expect, test } from 'vitest';
import { patchCall, patchFiles } from '../../../lib/agents/shared/patch.ts';

test('finds each kind of change, with CRLF, spaces and indentation', () => {
  const patch = [
    '*** Begin Patch',
    '*** Add File: é b.js',
    '+*** Delete File: text',
    '  *** Update File: /abs/a ',
    '*** Move to: ../b',
    '*** Delete File: c',
    '*** End Patch',
  ];
  expect(patchFiles(patch.join('\r\n'), '/p/q')).toEqual([
    { action: 'write', path: '/p/q/é b.js' },
    { action: 'edit', path: '/abs/a' },
    { action: 'move', path: '/p/b', from: '/abs/a' },
    { action: 'delete', path: '/p/q/c' },
  ]);
});

test('a patch that names no file is blocked', () =>
  expect(() => patchCall('--- a\n+++ b\n', '/p')).toThrow('names no file'));

test("no added text hides a file or passes for one's header", () => {
  const line = fc.oneof(fc.string(), fc.constant('*** Delete File: x'), fc.constant('*** End Patch'));
  const property = fc.property(fc.array(fc.array(line)), (bodies) => {
    const patch = bodies
      .flatMap((body, index) => [`*** Add File: f${index}`, ...body.map((text) => `+${text}`)])
      .join('\n');
    expect(patchFiles(patch, '/p')).toEqual(bodies.map((_, index) => ({ action: 'write', path: `/p/f${index}` })));
  });
  fc.assert(property, { seed: 1 });
});
