import { expect, test } from 'vitest';
import { sandbox, TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';
import { longSession } from './long-session.ts';
import { KEY, open, played } from './support.ts';

const HOSTILE = '\x1b]0;owned\x07\x1b[2J\x9b31m\u202eevil';

async function small(options) {
  const box = sandbox();
  longSession(box, 60);
  const screen = open(box, ['review'], options);
  await screen.waitFor('q quit');
  return screen;
}

/** Every row that starts a border's side has the other side in the last column. */
function expectBorders({ terminal }) {
  const rows = Array.from({ length: terminal.rows }, (_, row) => terminal.buffer.active.getLine(row));
  const sides = rows.filter((row) => row.getCell(0).getChars() === '│');
  expect(sides.length).toBeGreaterThan(2);
  for (const row of sides) expect(row.getCell(terminal.cols - 1).getChars(), row.translateToString()).toBe('│');
}

test('hostile text is shown and never obeyed, and wide text lines up', async () => {
  const wide = '漢字のテスト'.repeat(12);
  const actions = [
    { write: `名前${HOSTILE}.js`, text: `${HOSTILE}\n\t${wide}\n` },
    { run: `echo '${HOSTILE}' ${wide}` },
  ];
  const screen = open(await played([[`${HOSTILE} ${wide}`, ...actions]]), ['review']);
  const steps = [
    ['', '─ Turns'],
    ['1', '[1 Summary]'],
    ['2', '[2 Calls]'],
    ['3', '[3 Diff]'],
    ['u', 'y yes'],
    ['ns', '─ Sessions'],
  ];
  for (const [keys, title] of steps) {
    expect(await screen.press(keys, title)).toContain('\\x1b]0;owned\\x07');
    expectBorders(screen);
  }
  expect(screen.bytes().toString()).not.toMatch(/\x1b\]|\x1b\[2J|[\x07\x9b\u202e]/);
});

test('it fits itself to the window', async () => {
  const screen = await small();
  await screen.press('g', '1 of 3');
  screen.resize(140, 40);
  expect((await screen.waitFor(/╭─ Turn 1 [^]*q quit/)).split('\n')).toHaveLength(40);
  expectBorders(screen);
  screen.resize(20, 5);
  await screen.waitFor('tori needs');
  screen.resize(44, 12);
  await screen.press('j', '2 of 3');
  expectBorders(screen);
});

test('under NO_COLOR, and where CI is set, it works without any colour', async () => {
  const screen = await small({ env: { NO_COLOR: '1', CI: 'true' } });
  await screen.press('g', '▌1  Step 1');
  await screen.press(`${KEY.right}${KEY.right}`, '[2 Calls]');
  expect(screen.bytes().toString()).not.toMatch(/\x1b\[(\d+;)*([349]\d|10\d)(;\d+)*m/);
});

test.each([
  ['q', 0],
  ['\x03', 130],
  ['SIGTERM', 143],
  ['SIGHUP', 129],
])('the terminal is restored after %j', async (how, code) => {
  const screen = await small();
  await screen.press('g', '1 of 3');
  if (how.startsWith('SIG')) screen.kill(how);
  else screen.type(how);
  expect(await screen.exited).toBe(code);
  expect([screen.terminal.buffer.active.type, screen.text()]).toEqual(['normal', '']);
  expect(screen.terminal.modes).toMatchObject({ bracketedPasteMode: false, wraparoundMode: true });
  expect(
    screen
      .bytes()
      .toString()
      .match(/\x1b\[\?25./g)
      .at(-1),
  ).toBe('\x1b[?25h');
});

test('Ctrl-Z gives the shell back, and fg the screen', async () => {
  const box = sandbox();
  longSession(box, 60);
  const shell = openScreen(box, '/bin/bash', ['--norc'], { cols: 80, rows: 24, env: { TORI } });
  shell.type('"$TORI" review\r');
  await shell.waitFor('q quit');
  shell.type('\x1a');
  await shell.waitFor('Stopped');
  expect(shell.terminal.buffer.active.type).toBe('normal');
  shell.resize(60, 20);
  shell.type('fg; stty -a | grep -o " icanon"\r');
  await shell.waitFor(/^╰─{49} \d of 3 ─╯\n.*q quit/m);
  shell.type('q');
  await shell.waitFor(/^ icanon/m);
});
