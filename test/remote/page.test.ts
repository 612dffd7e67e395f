// The page in Chromium, at a phone's size. With TORI_TEST_SCREENSHOTS set to a folder, it leaves pictures there.
import { execSync } from 'node:child_process';
import { chromium, devices } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { mark, readDraft } from '../../lib/approvals/drafts.ts';
import { workersBox } from '../workers/support.ts';
import { ask, draft, server, until } from './support.ts';

const DIFF = `commit 9f2c41d7a0be5c3318e4f6a2d1b07c95e8a4d310

    Round totals to the cent

diff --git a/src/cart.js b/src/cart.js
--- a/src/cart.js
+++ b/src/cart.js
@@ -3,4 +3,3 @@ export function total(items) {
   const prices = items.map(priceOf);
-  return prices.reduce((a, b) => a + b, 0);
--- a line that began with two dashes
+  return Math.round(prices.reduce((sum, price) => sum + price, 0) * 100) / 100;
 }
`;

let browser;
beforeAll(async () => {
  const executablePath = execSync('command -v chromium', { encoding: 'utf8' }).trim();
  browser = await chromium.launch({
    executablePath,
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
});
afterAll(() => browser?.close());

async function phone(box) {
  const context = await browser.newContext(devices['iPhone 13']);
  onTestFinished(() => context.close());
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const trouble = [];
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('console', (message) => /Policy|Trusted/.test(message.text()) && trouble.push(message.text()));
  page.on('request', (request) => request.url().startsWith(`${box.origin}/`) || trouble.push(request.url()));
  const look = async (name) => {
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
    expect(trouble).toEqual([]);
    const folder = process.env.TORI_TEST_SCREENSHOTS;
    for (const colorScheme of folder ? ['dark', 'light'] : []) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `${folder}/${name}-${colorScheme}.png`, scale: 'css' });
    }
  };
  const button = (name) => page.getByRole('button', { name, exact: typeof name === 'string' });
  const shows = (text) => until(async () => expect(await page.locator('body').textContent()).toContain(text));
  await page.goto(`${box.origin}/#${await box.code()}`);
  await look('pair');
  await button('Pair').tap();
  await shows('Nothing is waiting');
  return { page, look, button, shows };
}

test('a phone pairs, sees work arrive, answers it, outlasts a restart and is revoked', async () => {
  const box = await server(await workersBox());
  const { page, look, button, shows } = await phone(box);
  expect(page.url()).toBe(`${box.origin}/`);

  await box.spawn(
    ['--auto'],
    { raw: `send '{"type":"prompt","text":"Fix the rounding of totals","mentions":[]}'` },
    'echo 1 > cart.js',
    { raw: `send '{"type":"turn-end","interrupted":false}'` },
    { until: 'never' },
  );
  const { answer } = ask(box, 'rm -rf ~/old-builds', { taint: 'https://example.invalid/notes' });
  const { id } = draft(box, { diff: DIFF });
  for (const text of ['demo in project', 'Unverified', 'min left', 'Round totals']) await shows(text);
  expect(await page.title()).toBe('(2) tori');
  await look('list');

  await button(/rm -rf/).tap();
  await page.getByLabel('Note for the agent').fill('Keep those');
  await button('Deny').tap({ trial: true });
  await look('ask');
  await button('Deny').tap();
  expect(await answer).toEqual({ choice: 'deny', note: 'Keep those' });

  await box.remote('off');
  await shows('Reconnecting');
  await box.remote('on');
  await shows('Live');
  await page.reload();
  await button(/Round totals/).tap();
  await button('Approve').tap({ trial: true });
  await look('draft');
  await shows('Totals were off by a cent.');
  expect(await page.locator('.diff > * > *').allTextContents()).toEqual(
    DIFF.trimEnd()
      .split('\n')
      .map((line) => line || ' '),
  );
  expect([await page.locator('.added').count(), await page.locator('.removed').count()]).toEqual([1, 2]);
  await page.locator('.added').scrollIntoViewIfNeeded();
  await look('diff');
  await button('Approve').tap();
  await shows(`Approved draft ${id}`);
  await look('answered');
  expect(readDraft(id).answer).toMatchObject({ approved: true, by: 'device iPhone' });

  await box.remote('revoke');
  await shows('no longer paired');
  expect(await page.locator('body').textContent()).not.toContain('Round totals');
});

test("an agent's text stays text, and the buttons never come to stand for something else", async () => {
  const box = await server();
  const { page, look, button, shows } = await phone(box);
  const hostile = `<img src="/x" onerror="alert(1)"><a href="/y">z</a> \u202egnp.exe \x1b[2J ${'W'.repeat(150)}`;
  const staysText = async (times) => {
    const spelt = '<a href="/y">z</a> \\u{202e}gnp.exe \\x1b[2J';
    await until(async () => expect((await page.locator('main').textContent()).split(spelt)).toHaveLength(times + 1));
    expect(await page.locator('main :is(img, a)').count()).toBe(0);
  };
  const first = draft(box, { title: hostile, body: hostile, diff: `@@ -0,0 +1 @@\n+${hostile}\n` });
  const asked = ask(box, hostile);
  await staysText(2);
  await look('hostile');

  await page.locator('.row.draft').tap();
  await staysText(4);
  await button('Approve').tap({ trial: true });
  const second = draft(box, { title: 'Something else' });
  mark(first.id, 'answer', { approved: false, by: 'tori', at: Date.now(), replacedBy: second.id });
  await shows('This no longer waits');
  await look('replaced');
  expect(await page.locator('main button').count()).toBe(0);
  expect(await page.locator('main').textContent()).not.toContain('Something else');

  // A second worker asks the same while the phone's view is stale. The answer covers only the one that was shown.
  await button(/Inbox/).tap();
  await page.locator('.row.ask').tap();
  await button('Approve').tap({ trial: true });
  let later;
  await page.route('**/call', (route) => ((later = ask(box, hostile, { session: 'ffff0000' })), route.continue()));
  await button('Approve').tap();
  expect(await asked.answer).toMatchObject({ choice: 'once' });
  expect(await later.end()).toEqual({ choice: 'timeout' });
});
