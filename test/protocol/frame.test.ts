import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allowance } from '../../lib/protocol/allowance.ts';
import { parseRequest, readLine } from '../../lib/protocol/frame.ts';
import { LIMITS } from '../../lib/protocol/limits.ts';
import { Refusal } from '../../lib/protocol/refusal.ts';

const bytes = fc.array(fc.constantFrom(10, 13, 0, 34, 97, 123, 0xc3, 0xa9, 0xff), { minLength: 1 }).map(Buffer.from);

test('the first line is the same however its bytes are cut up', async () => {
  const property = fc.asyncProperty(fc.array(bytes), fc.nat(30), async (chunks, most) => {
    const whole = Buffer.concat(chunks);
    const end = whole.indexOf(10);
    const expected = (end < 0 ? whole.length : end) > most ? 'too-large' : end < 0 ? undefined : whole.subarray(0, end);
    expect(await readLine(Readable.from(chunks), most, 60_000).catch(({ code }) => code)).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('any line is a request or is refused as malformed', () => {
  const almost = fc.record(
    { method: fc.jsonValue(), params: fc.jsonValue(), token: fc.jsonValue() },
    { requiredKeys: [] },
  );
  const property = fc.property(fc.oneof(bytes, fc.json(), almost.map(JSON.stringify)), (line) => {
    try {
      const { method, token = '' } = parseRequest(Buffer.from(line));
      return typeof method === 'string' && typeof token === 'string';
    } catch (error) {
      return error instanceof Refusal && error.code === 'malformed';
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('a burst is allowed, then a steady rate, and idle time is not saved up', () => {
  let now = 0;
  const hasRoom = allowance(() => now);
  const taken = () => Array.from({ length: 200 }, () => hasRoom(1)).filter(Boolean).length;
  expect(taken()).toBe(LIMITS.burst);
  now += 1000;
  expect(taken()).toBe(LIMITS.perSecond);
  now += 3_600_000;
  expect(taken()).toBe(LIMITS.burst);
});
