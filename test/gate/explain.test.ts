import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

async function trusted(options = {}) {
  const box = sandbox(options);
  await box.tori(['trust', '--yes'], { reject: true });
  return box;
}

test('it reports the decision, hazards, secret words and checks, and runs nothing', async () => {
  const box = await trusted({ files: { 'a.js': '1' } });
  expect(await box.json('explain', '--auto', 'rm a.js; cat .env && npm test')).toMatchObject({
    decision: 'allow',
    class: 'exec',
    parsed: true,
    hazards: [{ kind: 'destroy' }],
    secrets: ['.env'],
    checks: ['npm test'],
  });
  expect(box.exists('a.js')).toBe(true);
});

test('it answers for an attended session even without a terminal, unless told otherwise', async () => {
  const box = await trusted();
  expect((await box.json('explain', 'make')).decision).toBe('ask');
  expect((await box.json('explain', '--unattended', 'make')).decision).toBe('deny');
});

test('JSON Lines give one line each, also with a BOM, CRLF or a bad line', async () => {
  const box = await trusted();
  const input = '\ufeff{"command":"ls"}\r\nnot json\r\n\r\n{"command":"if ("}';
  const { stdout, stderr, exitCode } = await box.tori(['explain', '--auto', '--json', '-'], { input });
  expect(stdout.split('\n').map((line) => JSON.parse(line))).toMatchObject([
    { decision: 'allow' },
    { error: expect.any(String) },
    { decision: 'ask', parsed: false },
  ]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('Line 2')]);
});

test('a damaged policy is named with its line, denies, and is left as it was', async () => {
  const text = 'policy:\n  exec: allow\n   write: allow\n';
  const box = await trusted({ homeFiles: { '.config/tori/policy.yaml': text } });
  const { stdout, stderr } = await box.tori(['explain', '--auto', 'ls']);
  expect([stdout, stderr]).toEqual([expect.stringMatching(/^deny/), expect.stringMatching(/policy\.yaml:[23]/)]);
  expect(box.read(`${box.home}/.config/tori/policy.yaml`)).toBe(text);
});
