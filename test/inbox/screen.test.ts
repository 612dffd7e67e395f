import { expect, test } from 'vitest';
import { TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';
import { workersBox } from '../workers/support.ts';

test('asks appear as they come, are shown whole before a yes, and can be denied with a note', async () => {
  const box = await workersBox();
  const screen = openScreen(box, TORI, ['inbox'], { cols: 80, rows: 24 });
  await screen.waitFor('Nothing waits for you');
  const id = await box.spawn(['--wait'], `touch first # ${'long '.repeat(60)}the-end`, 'touch second');
  await screen.waitFor('a allow');
  screen.type('a');
  await screen.waitFor(/Allow this once\?[^]*the-end/);
  expect(box.exists('first')).toBe(false);
  screen.type('y');
  await screen.waitFor('touch second');
  screen.type('d');
  await screen.waitFor('with a note');
  screen.type('not that');
  await screen.waitFor('not that');
  screen.type('\r');
  await screen.waitFor('x dismiss');
  expect([box.exists('first'), box.exists('second')]).toEqual([true, false]);
  expect(box.output(id)).toContain('said no: not that');
  screen.type('x');
  await screen.waitFor('Nothing waits for you');
  screen.type('q');
  expect(await screen.exited).toBe(0);
});
