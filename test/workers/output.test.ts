import fs from 'node:fs';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redactShapes } from '../../lib/secrets/shapes.ts';
import { makeFolder } from '../../lib/stored/files.ts';
import { OutputLog, workerOutput } from '../../lib/workers/output.ts';
import { workerPath } from '../../lib/workers/record.ts';
import { sandbox } from '../support/sandbox.ts';

let logs = 0;

async function stored(chunks, redact = redactShapes) {
  const id = `${logs++}`;
  makeFolder(workerPath(id));
  const bytes = Readable.from(chunks.map((chunk) => Buffer.from(chunk)));
  await new OutputLog(id, redact).capture(bytes);
  let text = '';
  for await (const piece of workerOutput(id, false)) text += piece;
  return { id, text };
}

test('where the writes are cut makes no difference, also inside a token, a key or a character', async () => {
  sandbox({ git: false });
  const key = `-----BEGIN ${'PRIVATE'} KEY-----\nabcd\nefgh\n-----END PRIVATE KEY-----`;
  const bytes = Buffer.from(`café ghp_${'A1b2'.repeat(9)} done\r\nkey: ${key}\nafter`);
  const cuts = fc.uniqueArray(fc.integer({ min: 1, max: bytes.length - 1 }), { maxLength: 12 });
  const property = fc.asyncProperty(cuts, async (places) => {
    const edges = [0, ...places.sort((a, b) => a - b)];
    const { text } = await stored(edges.map((start, index) => bytes.subarray(start, edges[index + 1])));
    expect(text).toBe('café [redacted] done\nkey: [redacted]\nafter\n');
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('an endless line is left out, and what follows is kept', async () => {
  sandbox({ git: false });
  const { text } = await stored(['before\n', ...Array(40).fill('x'.repeat(65_536)), 'x\nafter\n']);
  expect(text).toBe('before\n[a line of more than 1 MB is left out]\nafter\n');
});

test('a long log keeps its end, in order, within a bound', async () => {
  sandbox({ git: false });
  const lines = Array.from({ length: 60 }, (_, index) => `${index} ${'x'.repeat(500_000)}\n`);
  const { id, text } = await stored(lines, (each) => each);
  const numbers = text.match(/^\d+/gm).map(Number);
  expect(numbers).toEqual(Array.from({ length: 60 - numbers[0] }, (_, index) => numbers[0] + index));
  expect([numbers[0] > 0, text.length > 8e6, fs.readdirSync(workerPath(id)).length]).toEqual([true, true, 2]);
});
