import fs from 'node:fs';
import { expect, test } from 'vitest';
import { sessionById } from '../../lib/journal/list.ts';
import { sandbox } from '../support/sandbox.ts';
import { longSession } from './long-session.ts';
import { KEY, open } from './support.ts';

async function look(box, options) {
  const screen = open(box, [], options);
  const text = await screen.waitFor('q quit');
  await screen.press('?', 'Keys');
  screen.type('qq');
  expect(await screen.exited).toBe(0);
  return text;
}

test('bare tori shows what has finished since the person last looked', async () => {
  const box = sandbox();
  longSession(box, 4, { prompt: 'Earlier' });
  expect(await look(box)).toContain('1 finished since you last looked');
  longSession({ project: box.temp }, 4, { prompt: 'Elsewhere' });
  await look(box, { env: { TORI_SESSION: 'x' } });
  expect(await look(box)).toMatch(/1 finished since[^]*▌new .*Elsewhere 1.*\n.*Checks failed.*\n│ {6}\S+ +Earlier 1/);
  expect(await look(box)).toContain('Nothing new since you last looked');
});

test('a search reads every session, and Enter opens the one found', async () => {
  const box = sandbox();
  longSession(box, 400, { prompt: 'Needle' });
  for (let n = 0; n < 150; n++) longSession(box, 4);
  const screen = open(box, []);
  await screen.waitFor('1 of 151');
  await screen.press(`/needle${KEY.enter}`, /Needle 1[^]*1 of 1 ─╯\n Enter open/);
  await screen.press(KEY.enter, '20 turns · 400 calls');
  await screen.press('h', 'Sessions · /needle');
});

test('a damaged journal is one bad row, and stops nothing', async () => {
  const box = sandbox();
  longSession(box, 4);
  fs.writeFileSync(sessionById(longSession(box, 4)).file, 'junk\n');
  const screen = open(box, []);
  await screen.waitFor(/has lost its first line[^]*Step 1/);
  await screen.press(KEY.enter, /─╯\n ✗ The journal of session/);
  await screen.press(`j${KEY.enter}`, '1 turn · 4 calls');
});

test('without a terminal, bare tori is the short help', async () => {
  const { all } = await sandbox().tori([], { all: true });
  expect(all).toContain('Usage: tori');
  expect(all).not.toContain('\x1b');
});
