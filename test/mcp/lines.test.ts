import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { soundLines } from '../../lib/mcp/lines.ts';
import { LIMITS } from '../../lib/protocol/limits.ts';

const ping = (id) => `${JSON.stringify({ jsonrpc: '2.0', id, method: 'ping' })}\n`;

function screen() {
  const refusals = [];
  const stream = soundLines((refusal) => refusals.push(refusal));
  return { stream, refusals, passed: text(stream) };
}

test('each sound line passes and each other is refused once, however the bytes are cut up', async () => {
  const junk = fc.oneof(fc.json(), fc.string({ unit: 'grapheme' })).map((line) => `${line}\n`);
  const sound = fc.string({ unit: 'grapheme' }).map(ping);
  const lines = fc.array(fc.oneof(fc.tuple(sound, fc.constant(true)), fc.tuple(junk, fc.constant(false))));
  const property = fc.asyncProperty(lines, fc.integer({ min: 1, max: 90 }), async (given, size) => {
    const { stream, refusals, passed } = screen();
    const bytes = Buffer.from(given.map(([line]) => line).join(''));
    for (let at = 0; at < bytes.length; at += size) stream.write(bytes.subarray(at, at + size));
    stream.end();
    expect(await passed).toBe(given.map(([line, isSound]) => (isSound ? line : '')).join(''));
    expect(refusals).toHaveLength(given.filter(([line, isSound]) => !isSound && line.trim()).length);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a long or a slow line is refused before it ends, and the next one passes', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const { stream, refusals, passed } = screen();
  stream.write(`{"jsonrpc":"2.0","id":3,"method":"${'x'.repeat(LIMITS.requestBytes)}`);
  expect(refusals).toMatchObject([{ id: 3, error: { message: expect.stringMatching(/1 MB/) } }]);
  stream.write(`"}\n${ping(4).slice(0, 9)}`);
  vi.advanceTimersByTime(LIMITS.requestMs);
  stream.end(ping(4).slice(9) + ping(5));
  expect(refusals.map(({ error }) => error.message)).toEqual([
    expect.stringContaining('1 MB'),
    expect.stringContaining('5 seconds'),
  ]);
  expect(await passed).toBe(ping(5));
});
