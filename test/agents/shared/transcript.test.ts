import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { followTranscripts } from '../../../lib/agents/shared/transcript.ts';
import { sandbox } from '../../support/sandbox.ts';

test('each wanted record comes once and in order, however the writes are cut', async () => {
  const file = `${sandbox({ git: false }).temp}/log.jsonl`;
  const records = ['é', '日本語'.repeat(60_000), ''].map((text) => ({ wanted: true, text }));
  const bytes = Buffer.from(records.map((record) => `{"other":1}\n${JSON.stringify(record)}\n`).join(''));
  const property = fc.asyncProperty(fc.array(fc.nat(bytes.length), { maxLength: 6 }), async (cuts) => {
    const seen = [];
    const follow = followTranscripts(/wanted/, (record) => seen.push(record));
    fs.rmSync(file, { force: true });
    await follow(file);
    let written = 0;
    for (const cut of [...cuts.toSorted((a, b) => a - b), bytes.length]) {
      fs.appendFileSync(file, bytes.subarray(written, (written = cut)));
      await Promise.all([follow(file), follow(file)]);
    }
    expect(seen).toEqual(records);
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});
