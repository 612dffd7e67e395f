import { expect, test } from 'vitest';
import { answerInbox } from '../../lib/inbox/answer.ts';
import { listInbox } from '../../lib/inbox/inbox.ts';
import { describeItem } from '../../lib/inbox/text.ts';
import { eventually, itemsOf, workersBox } from '../workers/support.ts';

test('without --wait an ask is declined at once and reported, until it is dismissed', async () => {
  const box = await workersBox();
  const id = await box.spawn([], 'touch a', 'touch "b\x1b[2J"');
  await box.ended(id);
  const [declined] = await box.json('inbox');
  expect(declined).toMatchObject({
    kind: 'declined',
    calls: [{ summary: 'touch a' }, {}],
    sessions: [{ session: id }],
  });
  const texts = [(await box.tori(['inbox'])).stdout, (await box.tori(['inbox', 'show', declined.id])).stdout];
  for (const text of texts) expect([text.includes('b\\x1b[2J'), text.includes('\x1b')]).toEqual([true, false]);
  await expect(answerInbox(declined.id, { choice: 'allow' }, 'a test')).rejects.toThrow('does not take');
  expect((await box.tori(['inbox', 'claer'])).stderr).toMatch(/does not take "claer".*clear/);
  await box.tori(['inbox', 'clear']);
  expect([box.exists('a'), listInbox()]).toEqual([false, []]);
});

test('an answer holds once, covers no ask that came later, and is logged with who gave it', async () => {
  const box = await workersBox();
  const first = await box.spawn(['--wait'], 'echo x >> tally', { until: 'again' }, 'echo x >> tally');
  const seen = await box.asked();
  const second = await box.spawn(['--wait'], 'echo x >> tally');
  await box.asked(2);
  expect(await answerInbox(seen.id, { choice: 'allow' }, 'device phone')).toContain('1 waiting call');
  await expect(answerInbox(seen.id, { choice: 'allow' }, 'device phone')).rejects.toThrow('Nothing in the inbox');

  box.release('again');
  await box.tori(['inbox', 'deny', (await box.asked(2)).id, '--note', 'once is enough'], { reject: true });
  await Promise.all([box.ended(first), box.ended(second)]);
  expect([box.read('tally'), box.output(second)]).toEqual(['x\n', expect.stringContaining('said no: once is enough')]);
  const denied = { decision: 'deny', reason: expect.stringMatching(/^Denied by .* at the terminal: once is enough/) };
  expect(box.audit().filter(({ tool }) => tool === 'inbox')).toMatchObject([
    { decision: 'allow', session: first, reason: 'Allowed once by device phone.' },
    { ...denied, session: second },
    { ...denied, session: first },
  ]);
});

test('commands that differ only in a secret are asked about apart, and show none', async () => {
  const box = await workersBox();
  await Promise.all(['A1', 'B2'].map((part) => box.spawn(['--wait'], `touch ghp_${part.repeat(18)}`)));
  await eventually(() => itemsOf('ask').map(({ what }) => what)).toEqual(['touch [redacted]', 'touch [redacted]']);
});

test('an ask that nobody answers is declined at its deadline', async () => {
  const box = await workersBox();
  await box.ended(await box.spawn(['--deadline', '1s'], 'touch late'));
  expect([box.exists('late'), itemsOf('ask')]).toEqual([false, []]);
  expect(itemsOf('declined')[0].calls).toMatchObject([
    { summary: 'touch late', reason: expect.stringContaining('in time') },
  ]);
});

test('clearing the taint lets the call that waited on it go on', async () => {
  const box = await workersBox();
  const id = await box.spawn(['--auto', '--wait'], { fetch: 'https://example.invalid/page' }, 'touch made');
  const ask = await box.asked();
  expect(await describeItem(ask)).toMatch(/Tainted by +example.invalid/);
  await answerInbox(ask.id, { choice: 'untaint' }, 'device phone');
  await box.ended(id);
  expect([box.exists('made'), itemsOf('declined')]).toEqual([true, []]);
  expect(box.audit().find(({ tool }) => tool === 'untaint').reason).toContain('by device phone');
});

test('a draft is shown with its diff, and can be sent once its worker has ended', async () => {
  const box = await workersBox();
  box.git('init', '-q', '--bare', '../remote.git');
  box.git('remote', 'add', 'origin', `${box.root}/remote.git`);
  box.git('push', '-q', 'origin', 'main');
  box.write({ 'cart.js': 'the new line\n' });
  box.git('add', '.');
  box.git('commit', '-qm', 'Add the cart');
  await box.ended(await box.spawn(['--auto'], 'git push origin main'));
  const isPushed = () => box.git('ls-remote', 'origin', 'main').startsWith(box.git('rev-parse', 'HEAD').trim());
  const [{ id, diff }] = await box.json('inbox');
  expect(diff).toContain('+the new line');
  expect((await box.tori(['inbox', 'approve', id])).stdout).toContain(`tori inbox send ${id}`);
  expect(isPushed()).toBe(false);
  await box.tori(['inbox', 'send', id], { reject: true });
  expect([isPushed(), itemsOf('draft'), itemsOf('declined')]).toEqual([true, [], []]);
});

test('whatever answers or switches is refused inside a session, and denied by the gate', async () => {
  const box = await workersBox();
  const closed = [
    ...['allow', 'approve', 'deny', 'send', 'untaint', 'dismiss'].map((verb) => `inbox ${verb} abcd`),
    ...['inbox clear', 'workers stop abcd', 'workers steer abcd go', 'away', 'back'],
    ...['on true', 'off', 'add x', 'retry a', 'remove a'].map((rest) => `autopilot ${rest}`),
  ];
  const open = ['inbox --json', 'inbox show abcd', 'workers', 'workers log abcd', 'autopilot', 'autopilot status'];
  const input = [...closed, ...open].map((each) => JSON.stringify({ command: `tori ${each}` })).join('\n');
  const { stdout } = await box.tori(['explain', '--auto', '--json', '-'], { input });
  expect(stdout.split('\n').map((line) => JSON.parse(line).decision)).toEqual([
    ...closed.map(() => 'deny'),
    ...open.map(() => 'allow'),
  ]);
  for (const each of closed)
    expect((await box.tori(each.split(' '), { env: { TORI_SESSION: 'x' } })).stderr, each).toMatch(
      /is for a person|nobody is watching/,
    );
});

test('an approval that a running session has not used stays listed, and can be taken back', async () => {
  const box = await workersBox();
  box.git('init', '-q', '--bare', '../remote.git');
  box.git('remote', 'add', 'origin', `${box.root}/remote.git`);
  const worker = await box.spawn(['--auto'], 'git push origin main', { until: 'again' }, 'git push origin main');
  await eventually(() => box.output(worker)).toContain('waits for the person');
  const [{ id }] = itemsOf('draft');
  expect((await box.tori(['inbox', 'approve', id])).stdout).toContain('when its session tries again');
  expect(itemsOf('draft')).toMatchObject([{ id, approved: true, choices: ['send', 'deny'] }]);
  await box.tori(['inbox', 'deny', id, '--note', 'too soon'], { reject: true });
  box.release('again');
  await box.ended(worker);
  expect([box.git('ls-remote', 'origin'), itemsOf('draft')]).toEqual(['', []]);
  expect(box.output(worker)).toMatch(/denied draft \w+, saying .{1,2}too soon/);
  expect(box.audit().map(({ reason }) => reason)).toContainEqual(expect.stringContaining('approval taken back'));
});
