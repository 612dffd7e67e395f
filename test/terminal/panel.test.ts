import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { plain } from '../../lib/terminal/colour.ts';
import { InputReader } from '../../lib/terminal/keys.ts';
import { Dialog } from '../../lib/terminal/prompt/dialog.ts';
import { Panel } from '../../lib/terminal/prompt/panel.ts';
import { visible } from '../../lib/terminal/sanitise.ts';
import { QUESTION } from './support.ts';

function open(changes, size = { cols: 80, rows: 24 }) {
  const question = { ...QUESTION, ...changes };
  const [dialog, panel] = [new Dialog(question), new Panel(question, plain)];
  dialog.arm();
  return {
    press: (bytes) => dialog.read(new InputReader().push(bytes)),
    lines: () => panel.render(dialog, size, { leftMs: 61_000, behind: 0 }),
  };
}

test('it shows what, why, the snapshot and only what is on offer', () => {
  expect(
    open({ offending: '--force', offers: ['class'] })
      .lines()
      .join('\n'),
  ).toMatchInlineSnapshot(`
    "── tori: allow this shell call? ────────────────────────────── denied in 1:01 ──

      │ git push --force origin main

      Why       It rewrites history that others may have.
      Part      --force
      Snapshot  No snapshot can undo this.

        y  Allow once
        a  Allow exec calls for the rest of the session
        n  Deny
        m  Deny, with a note for the model

      A letter or ↑↓ chooses · Enter confirms · Esc denies
    ────────────────────────────────────────────────────────────────────────────────"
  `);
});

test('Enter alone, or a key that is not on offer, allows nothing', () => {
  const { press } = open({});
  expect(['\r', 't', '\r'].map((key) => press(key).answer)).toEqual([undefined, undefined, undefined]);
});

test('kitty keys answer it, and their releases do not get in the way', () => {
  const { press } = open({});
  const outcomes = ['\x1b[121u', '\x1b[121;1:3u', '\x1b[13u'].map(press);
  expect(outcomes.flatMap(({ forAgent }) => forAgent)).toEqual([]);
  expect(outcomes.map(({ answer }) => answer)).toEqual([undefined, undefined, { choice: 'once' }]);
});

test('a command that does not fit says so, and scrolls to its end', () => {
  const { lines, press } = open({ what: `echo fine${'\n'.repeat(100)}the end` });
  expect(lines().join('\n')).toMatch(/Why[^]*echo fine[^]*↓ \d+ more lines below/);
  press('\x1b[F');
  expect(lines().join('\n')).toMatch(/the end\n.*↑ \d+ more lines above/);
});

test('any text fits any window, obeys nothing and loses nothing unannounced', () => {
  const text = fc.string({
    size: 'medium',
    unit: fc.constantFrom('word', ' ', '\n', '\r', '\x1b[2J', '\u202e', '漢', '😀', '❤️', 'e\u0301'),
  });
  const size = fc.record({ cols: fc.integer({ min: 30, max: 140 }), rows: fc.integer({ min: 6, max: 50 }) });
  const property = fc.property(text, text, size, (what, other, { cols, rows }) => {
    const lines = open(
      { what, why: other, tool: other, offers: ['class', 'untaint', 'trust'] },
      { cols, rows },
    ).lines();
    expect(lines.length).toBeLessThanOrEqual(rows);
    expect(lines.filter((line) => stringWidth(line) > cols || visible(line) !== line)).toEqual([]);
    if (lines.some((line) => /↓ \d+ more/.test(line))) return;
    const quoted = lines.filter((line) => /^ {2}[│┆]/.test(line)).map((line) => line.slice(4));
    expect(quoted.join('')).toBe(what.split('\n').map(visible).join(''));
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});
