import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { messageIn, readFrames } from '../../lib/lsp/frames.ts';
import { frame } from './editor.ts';

async function read(bytes, cuts) {
  const ends = [...new Set([...cuts.map((cut) => cut % (bytes.length + 1)), bytes.length])].sort((a, b) => a - b);
  const frames = [];
  for await (const each of readFrames(Readable.from(ends.map((end, i) => bytes.subarray(ends[i - 1] ?? 0, end)))))
    frames.push(each);
  return frames;
}

test('finds the same messages and bytes wherever the stream is cut', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.string({ unit: 'grapheme' })),
      fc.array(fc.nat(), { maxLength: 60 }),
      async (texts, cuts) => {
        const bytes = Buffer.from(texts.map((method) => frame({ method })).join(''));
        const frames = await read(bytes, cuts);
        expect(frames.map((each) => messageIn(each).method)).toEqual(texts);
        expect(Buffer.concat(frames.map((each) => each.bytes))).toEqual(bytes);
      },
    ),
    { seed: 1 },
  ));

test('passes a stream without frames unchanged', () =>
  fc.assert(
    fc.asyncProperty(fc.constantFrom('', 'Cont'), fc.uint8Array(), fc.array(fc.nat()), async (start, rest, cuts) => {
      const bytes = Buffer.concat([Buffer.from(start), rest]);
      expect(Buffer.concat((await read(bytes, cuts)).map((each) => each.bytes))).toEqual(bytes);
    }),
    { seed: 1 },
  ));
