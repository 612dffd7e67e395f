import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { auditFile, formatEntry, parseLine } from '../../lib/gate/audit/line.ts';
import { verifyAudit } from '../../lib/gate/audit/read.ts';
import { audit } from '../../lib/gate/audit/write.ts';
import { statePath } from '../../lib/paths.ts';
import { sandbox } from '../support/sandbox.ts';

const entry = (summary) => ({
  decision: 'allow',
  session: 's',
  agent: 'a',
  tool: 'shell',
  class: 'read',
  tainted: false,
  summary,
  reason: 'why',
});

async function logOf(length) {
  const box = sandbox();
  for (let index = 0; index < length; index++) await audit(entry(`command ${index}`));
  const lines = fs.readFileSync(auditFile(), 'utf8').match(/.*\n/g) ?? [];
  return { box, lines, rewrite: (kept) => fs.writeFileSync(auditFile(), kept.join('')) };
}

test('any changed or removed line is found, the first and last too', async () => {
  const { lines, rewrite } = await logOf(5);
  expect(await verifyAudit()).toEqual({ ok: true, lines: 5, problems: [] });
  for (const index of lines.keys()) {
    for (const damaged of [lines.toSpliced(index, 1), lines.with(index, lines[index].replace('allow', 'deny '))]) {
      rewrite(damaged);
      expect((await verifyAudit()).problems.map(({ line }) => line)).toEqual([index + 1]);
    }
  }
});

test('a cut at the end still shows after more decisions', async () => {
  const { box, lines, rewrite } = await logOf(3);
  rewrite(lines.slice(0, 2));
  await audit(entry('later'));
  expect(await box.tori(['audit', '--verify'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('line 3'),
  });
});

test('a writer that was killed, before its head was written or with the lock held, breaks nothing', async () => {
  await logOf(2);
  const head = fs.readFileSync(statePath('audit.head'));
  await audit(entry('third'));
  fs.writeFileSync(statePath('audit.head'), head);
  fs.symlinkSync('1.1', statePath('audit.lock'));
  await audit(entry('fourth'));
  expect(await verifyAudit()).toMatchObject({ ok: true, lines: 4 });
});

test('many processes at once lose no line and keep one chain', async () => {
  const { box } = await logOf(1);
  const writer = path.join(import.meta.dirname, '../../lib/gate/audit/write.ts');
  box.write({
    'write.mts': `import { audit } from ${JSON.stringify(writer)};
    process.stdin.once('data', async () => { for (let i = 0; i < 300; i++) await audit(${JSON.stringify(entry('x'))}); });
    console.log('ready');`,
  });
  const tsx = path.join(import.meta.dirname, '../../node_modules/.bin/tsx');
  const writers = Array.from({ length: 6 }, () => box.run(tsx, ['write.mts'], { stdin: 'pipe', reject: true }));
  await Promise.all(writers.map((each) => new Promise((resolve) => each.stdout.once('data', resolve))));
  for (const each of writers) each.stdin.end('go');
  await Promise.all(writers);
  expect(await verifyAudit()).toMatchObject({ ok: true, lines: 1801 });
});

test('any text stays on one line, obeys nothing, and reads back', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom('\n', '\r', '\x1b', '\x9b', '\u202e', '\u2028', '"', '\\', ' ', 'é', 'x') }),
      (text) => {
        const line = formatEntry({ ...entry(text), tool: text }, new Date());
        expect(line).not.toMatch(/[\x00-\x1f\x7f-\x9f\u202e\u2028]/);
        expect(parseLine(`${line} v1:0`)?.summary).toBe(text);
      },
    ),
    { seed: 3 },
  );
});

test('--follow prints decisions as they are made', async () => {
  const { box } = await logOf(1);
  const following = box.tori(['audit', '--follow', '--json']);
  const summaries = [];
  for await (const line of following) {
    if (summaries.push(JSON.parse(line).summary) === 1) await audit(entry('live'));
    else following.kill();
  }
  expect(summaries).toEqual(['command 0', 'live']);
});
