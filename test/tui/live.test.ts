import { expect, test } from 'vitest';
import { TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';
import { KEY, open, shop, TURNS, WRAP } from './support.ts';

async function running(box) {
  const agent = openScreen(box, TORI, WRAP, { env: { STAY: '1' } });
  await agent.waitFor('played 1');
  return agent;
}

test('it follows a running session to its end', async () => {
  const box = await shop([TURNS[0]], [TURNS[1]]);
  const agent = await running(box);
  const screen = open(box, []);
  await screen.waitFor(/● 1 running[^]*Give 10% off/);
  await screen.press(KEY.enter, /● running\n ! Unverified/);
  agent.type('+');
  await screen.waitFor(/● running\n ✓ Verified[^]*▌2 {2}Run the tests[^]*1 call stopped/);
  agent.type('.');
  await screen.waitFor((text) => !text.includes('running') && text.includes('q quit'));
});

test("a comment on a hunk reaches the agent's prompt as one paste, unsubmitted", async () => {
  const box = await shop([TURNS[0]]);
  await running(box);
  const screen = open(box, ['review']);
  await screen.waitFor('● running');
  await screen.press('d', '[3 Diff]');
  await screen.press('njjjjjc', 'Comment on src/cart.js:4 ');
  await screen.press('Round this\x1b[200~\rquickly\x1b[201~', 'quickly');
  expect(box.exists(`${box.temp}/typed`)).toBe(false);
  await screen.press(KEY.enter, 'It is not submitted');
  await expect
    .poll(() => box.read(`${box.temp}/typed`))
    .toMatch(
      /^\x1b\[200~About src\/cart\.js:4: Round this\nquickly\n[^\r\x1b]*> \+ {2}return sum \* 0\.9;\n> {2}}\x1b\[201~$/,
    );

  const inside = open(box, ['review'], { env: { TORI_SESSION: 'x' } });
  await inside.waitFor('● running');
  await inside.press('dc', 'is for a person');
});
