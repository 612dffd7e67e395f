import fs from 'node:fs';
import { expect, test } from 'vitest';
import { startPuppet } from '../support/puppet.ts';
import { sandbox } from '../support/sandbox.ts';
import { longSession } from './long-session.ts';
import { cart, KEY, open, played, SECRET } from './support.ts';

test('it opens on the failed turn, and leads from each mark to its evidence', async () => {
  const screen = open(await played(), ['review']);
  const first = await screen.waitFor('q quit');
  expect(first).toMatch(/✗ Checks failed {2}1 turn failed, 1 verified\n ! Read \.env\n ! Edited without reading/);
  expect(first).toMatch(/Verified {2}Checked in a later turn\. npm test \(.+\) in turn 2/);
  expect(first).toMatch(/▌3 {2}Add tax to the total.*\n│▌ +✗ Checks failed {2}npm test \(/);

  expect(await screen.press(KEY.enter, '[1 Summary]')).toContain('! Read .env  A read or search tool opened it.');
  expect(await screen.press(`nn${KEY.enter}`, '[2 Calls]')).toMatch(/▌! allow read \.env +secret/);
  await screen.press('n', /▌! allow edit src\/tax\.js[^]*No earlier call had read/);
  await screen.press(']', /Turn 4 of 4[^]*taint[^]*Outside text from docs\.example\.invalid/);
  await screen.press('[[n', /▌✗ deny +\$ git push --force origin main +declined[^]*deny: \w/);
  await screen.press(KEY.escape, '▌2  Run the tests');
  screen.type('q');
  expect(await screen.exited).toBe(0);
});

test('arrows and vim keys move, and turns can be filtered and searched', async () => {
  const screen = open(await played(), ['review']);
  await screen.waitFor('3 of 4');
  for (const [keys, place] of [
    [KEY.up, 2],
    ['k', 1],
    ['j', 2],
    [KEY.down, 3],
    ['G', 4],
    ['g', 1],
    ['n', 2],
    ['N', 4],
  ])
    await screen.press(keys, `${place} of 4`);
  expect(await screen.press('ff', 'failed or unverified')).toMatch(/▌3 {2}Add tax[^]*1 of 1/);
  await screen.press(KEY.escape, '3 of 4');
  expect(await screen.press('/GIT PUSH', '· /GIT PUSH')).toMatch(/▌2 {2}Run the tests[^]*1 of 1/);
  await screen.press('q(', 'Nothing matches');
  await screen.press(KEY.escape, /of 4 ─╯\n Enter open/);
  await screen.press('?', /Keys[^]*To the next mark/);
});

test("the diff is in colour, flags a blind edit and hides a secret file's contents", async () => {
  const edits = [
    { write: '.env', text: `PAYMENT_KEY=${SECRET}\nMODE=very-private\n` },
    { write: 'src/cart.js', text: cart(' * 2') },
  ];
  const screen = open(await played([['Double it', ...edits]]), ['review']);
  await screen.waitFor('q quit');
  const diff = await screen.press('d', '[3 Diff]');
  expect(diff).toMatch(/▌\.env.*\n.*The contents of a secret file are never shown/);
  expect(diff).toMatch(/src\/cart\.js ─+ +! Edited without reading {2}\+1 -1/);
  const colourOf = (text) => {
    const row = diff.split('\n').findIndex((line) => line.includes(text));
    return screen.terminal.buffer.active.getLine(row).getCell(10).getFgColor();
  };
  expect([colourOf('4 -  return sum;'), colourOf('4 +  return sum * 2;')]).toEqual([1, 2]);
  await screen.press(`/reduce${KEY.enter}`, /▌3 +const sum[^]*c comment/);
  await screen.press('c', 'This session is not running');
  expect(screen.bytes().toString()).not.toMatch(new RegExp(`${SECRET}|very-private`));
});

test('a file, and then a turn, is undone only after its preview', async () => {
  const box = await played();
  const screen = open(box, ['review']);
  await screen.waitFor('q quit');
  await screen.press('d', '[3 Diff]');
  expect(await screen.press('}u', 'Undo src/tax.js from turn 3?')).not.toContain('revert   src/cart.js');
  await screen.press('n', 'Nothing was changed');
  expect(box.read('src/tax.js')).toContain('0.25');

  await screen.press('u', 'revert   src/tax.js');
  await screen.press('y', 'Undone. To take this back: tori undo');
  expect([box.read('src/tax.js'), box.read('src/cart.js')]).toEqual([
    'export const rate = 0.2;\n',
    cart(' * 0.9 * 1.25'),
  ]);

  await screen.press(KEY.escape, '3 of 4');
  await screen.press('gu', /Undo turn 1\?[^]*also takes back the changes of 1 later turn[^]*revert +src\/cart\.js/);
  await screen.press('y', 'Undone');
  expect(box.read('src/cart.js')).toBe(cart(''));
});

test('a repository that an undo brings back is trusted as before', async () => {
  const box = sandbox({ files: { 'a.js': '' } });
  await box.tori(['trust', '--yes']);
  const agent = await startPuppet(box);
  await agent.prompt('Start afresh');
  await agent.call({ tool: 'shell', command: './reset' }, () => fs.rmSync(`${box.project}/.git`, { recursive: true }));
  await agent.quit();
  const [session] = await box.json('sessions', '--all');
  const screen = open(box, ['review', session.id]);
  await screen.waitFor('q quit');
  await screen.press('u', 'Undo turn 1?');
  await screen.press('y', 'Undone');
  expect(await box.json('scan')).toMatchObject({ trusted: true });
});

test('a mark that is switched off goes, and comes back', async () => {
  const box = await played();
  const screen = open(box, ['review']);
  await screen.waitFor('! Read .env');
  await screen.press('mj', '▌on   Secret watch');
  expect(await screen.press(' ', /Secret watch is switched off[^]*▌off/)).not.toContain('! Read .env');
  expect(JSON.parse(box.read(`${box.home}/.config/tori/settings.json`))).toEqual({ secretWatch: { enabled: false } });
  await screen.press(' ', '! Read .env');
});

test('a long session shows its last turns first, numbered as they are once all are judged', async () => {
  const box = sandbox();
  longSession(box, 4000);
  const screen = open(box, ['review']);
  await screen.waitFor('200 turns · 4000 calls');
  const [first] = screen.bytes().toString().split('\x1b[?2026l');
  expect(first.replace(/\x1b\[\d+m/g, '')).toMatch(/Judging the whole session[^]*200 {2}Step 200.*✗ Checks failed/);
  await screen.press('g', '▌  1  Step 1');
  await screen.press('G2G', '20 of 20');
});

test('a project without a session says how to make one', async () => {
  const screen = open(sandbox(), ['review']);
  expect(await screen.waitFor('q quit')).toMatch(/No sessions yet[^]*tori wrap claude[^]*tori import/);
});

test('a wrong id, or a format, leaves the terminal as it is', async () => {
  const box = sandbox();
  longSession(box, 4);
  for (const [args, code, text] of [
    [['nope'], 1, 'No session has the id'],
    [['--format', 'text'], 0, 'Turn 1'],
  ]) {
    const screen = open(box, ['review', ...args]);
    expect(await screen.exited).toBe(code);
    expect(screen.text()).toContain(text);
    expect(screen.bytes().toString()).not.toContain('\x1b[?1049h');
  }
});
