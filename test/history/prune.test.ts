import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { auditFile } from '../../lib/gate/audit/line.ts';
import { auditLines, verifyAudit } from '../../lib/gate/audit/read.ts';
import { audit } from '../../lib/gate/audit/write.ts';
import { DAY_MS, noteToday } from '../../lib/history/days.ts';
import { pruneHistory } from '../../lib/history/prune.ts';
import { rememberConversation } from '../../lib/journal/conversations.ts';
import { listSessions } from '../../lib/journal/list.ts';
import { createJournal } from '../../lib/journal/write.ts';
import { statePath } from '../../lib/paths.ts';
import { createRunFolder, describeRun } from '../../lib/runs/folders.ts';
import { sandbox } from '../support/sandbox.ts';

const ENTRY = { decision: 'allow', session: 's', agent: 'a', tool: 't', class: 'read', tainted: false, reason: '' };
const lines = () => fs.readFileSync(auditFile(), 'utf8').trimEnd().split('\n');
const logged = () => lines().flatMap((line) => /"dé (\S+)"/.exec(line)?.[1] ?? []);
const sessions = () => listSessions().map(({ id }) => id);

/** Gives a way to use tori on some days, counted from the real today, on which the files are dated. */
function history(settings) {
  sandbox({ git: false, homeFiles: { '.config/tori/settings.json': settings } });
  const [start, scratch] = [Date.now(), createRunFolder()];
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  for (const id of ['a', 'b']) {
    createJournal({ agent: 'x', project: '/p', projectId: 'p', projectMain: '/p' }, id).close();
    rememberConversation('x', id, id);
  }
  return async (...days) => {
    for (const day of days) {
      vi.setSystemTime(start + day * DAY_MS);
      await audit({ ...ENTRY, summary: `dé ${day}` });
      if (noteToday()) await pruneHistory(scratch);
    }
  };
}

test('a session goes after its days of use, with its pointer, unless it is running', async () => {
  const useOn = history({ history: { sessionDays: 2 } });
  describeRun({ folder: createRunFolder(), session: 'b', pid: 1, agent: 'x', project: '/', socket: '' });
  await useOn(0, 10, 20);
  expect(sessions()).toHaveLength(2);
  await useOn(30);
  expect(sessions()).toEqual(['b']);
  expect(fs.readdirSync(statePath('conversations'))).toHaveLength(1);
});

test.each([
  ['forward', [0, 9000, 0, 9000, 0, 9000, 1]],
  ['back', [0, 1, -9000, 2, -9000, 3]],
])('a clock that jumps %s removes nothing', async (_, days) => {
  await history({ history: { sessionDays: 3, auditDays: 3 } })(...days);
  expect([sessions().length, logged().length]).toEqual([2, days.length]);
});

test.each([
  { history: { sessionDays: 'Forever', auditDays: 'forever' } },
  { history: { sessionDays: 1, auditDays: '9,999' } },
  { history: { sessionDays: 1, auditDay: 9999 } },
  '{"history": {"sessionDays": 1, "auditDays": 1',
])('nothing goes under %j', async (settings) => {
  await history(settings)(0, 10, 20, 30);
  expect([sessions().length, logged().length]).toEqual([2, 4]);
});

test('a pruned log verifies, and any one line removed from it is missed', async () => {
  await history({ history: { auditDays: 2 } })(0, 9000, 1, 2, 3, 4, 5);
  expect(logged()).toEqual(['3', '4', '5']);
  expect(await verifyAudit()).toMatchObject({ ok: true });
  expect(fs.statSync(auditFile()).mode & 0o077).toBe(0);
  const whole = lines();
  for (const index of whole.keys()) {
    fs.writeFileSync(auditFile(), `${whole.toSpliced(index, 1).join('\n')}\n`);
    expect((await verifyAudit()).ok, `line ${index}`).toBe(false);
  }
});

test('pruning hides no removal: one that it drops is put on record, and one at the cut still shows', async () => {
  const useOn = history({ history: { auditDays: 1 } });
  await useOn(0, 0, 0, 0, 1, 1);
  fs.writeFileSync(auditFile(), `${lines().toSpliced(4, 1).toSpliced(1, 1).join('\n')}\n`);
  await useOn(2);
  expect(lines().at(-1)).toContain('3 lines had passed history.auditDays. Their chain was broken in 1 place.');
  expect((await verifyAudit()).problems[0].line).toBe(1);
});

test('lines written during the pruning are kept, and a follower sees each line once', async () => {
  const useOn = history({ history: { auditDays: 1 } });
  await useOn(0, 0, 1);
  const follower = auditLines(true);
  expect((await follower.next()).value).toHaveLength(3);
  let [pruning, written] = [true, 0];
  const pruned = useOn(2).finally(() => (pruning = false));
  for (; pruning; await new Promise(setImmediate)) await audit({ ...ENTRY, summary: `dé w${written++}` });
  await pruned;
  expect(logged()).toHaveLength(written + 2);
  expect((await verifyAudit()).ok).toBe(true);
  const followed = [];
  while (followed.length < lines().length - 1) followed.push(...(await follower.next()).value);
  expect(followed).toEqual(lines().slice(1));
  await follower.return();
});

test('a real session prunes', async () => {
  const box = sandbox({ homeFiles: { '.config/tori/settings.json': { history: { auditDays: 1 } } } });
  createRunFolder();
  vi.useFakeTimers({ toFake: ['Date'] });
  for (const day of [1, 5]) {
    vi.setSystemTime(day * DAY_MS);
    noteToday();
    await audit({ ...ENTRY, summary: `dé ${day}` });
  }
  vi.useRealTimers();
  const agent = box.tori(['wrap', '--auto', 'cat'], { stdin: 'pipe' });
  await expect.poll(logged, { timeout: 60_000 }).toEqual(['5']);
  agent.stdin.end();
  expect((await agent).exitCode).toBe(0);
  expect((await box.tori(['audit', '--verify'])).exitCode).toBe(0);
});
