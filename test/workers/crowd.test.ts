// Many workers at once, and each of tori's processes killed outright.
import { expect, test } from 'vitest';
import { verifyAudit } from '../../lib/gate/audit/read.ts';
import { answerInbox } from '../../lib/inbox/answer.ts';
import { sessionById } from '../../lib/journal/list.ts';
import { readJournal } from '../../lib/journal/read.ts';
import { isLiving, ownerOf } from '../../lib/processes/owner.ts';
import { listRuns } from '../../lib/runs/folders.ts';
import { readWorker } from '../../lib/workers/record.ts';
import { spawnWorker } from '../../lib/workers/spawn.ts';
import { eventually, itemsOf, signal, workersBox } from './support.ts';

test(
  '20 workers at once lose no decision and no log line, and one answer serves all',
  { timeout: 240_000 },
  async () => {
    const box = await workersBox();
    const reads = Array.from({ length: 8 }, (_, index) => `echo ${index}`);
    const command = [box.agent({ until: 'go' }, ...reads, 'tori away', 'touch made')];
    const order = { command, cwd: box.project, worktree: true, waitSeconds: 600 };
    const workers = await Promise.all(Array.from({ length: 20 }, () => spawnWorker(order)));
    box.release('go');
    const { id: ask } = await box.asked(20);
    expect(await answerInbox(ask, { choice: 'allow' }, 'a test')).toContain('20 waiting calls');
    for (const { id } of workers) await box.ended(id);

    const lines = box.audit();
    for (const { id, cwd } of workers) {
      const own = lines.filter(({ session, tool }) => session === id && tool !== 'spawn');
      const expected = [...reads.map((each) => `allow ${each}`), 'deny tori away', 'ask touch made'];
      expect(own.map(({ decision, summary }) => `${decision} ${summary}`)).toEqual([
        ...expected,
        'allow touch made',
        'allow touch made',
      ]);
      expect(readJournal(sessionById(id)).filter(({ type }) => type === 'call')).toHaveLength(10);
      expect([box.exists(`${cwd}/made`), box.output(id).match(/"decision"/g).length]).toEqual([true, 10]);
    }
    expect(await verifyAudit()).toMatchObject({ ok: true, lines: 20 * 13 });
    expect(['ask', 'declined', 'finished'].map((kind) => itemsOf(kind).length)).toEqual([0, 20, 20]);
  },
);

test.each([
  ['its session', 'failed', (id) => [listRuns().find(({ session }) => session === id).pid]],
  ['its supervisor', 'died', (id) => [readWorker(id).supervisor.pid]],
  ['both', 'died', (id) => [listRuns().find(({ session }) => session === id).pid, readWorker(id).supervisor.pid]],
])('kill -9 on %s ends the agent, runs no call and leaves no ask', async (_which, state, pidsOf) => {
  const box = await workersBox();
  const id = await box.spawn(
    ['--wait'],
    { raw: `trap '' TERM PIPE; echo $$ > ../pid` },
    'touch first',
    'touch second',
    { until: 'never' },
  );
  const ask = await box.asked();
  const agent = ownerOf(Number(box.read('../pid')));
  expect(isLiving(agent)).toBe(true);
  for (const pid of pidsOf(id)) signal(pid, 'SIGKILL');
  await eventually(() => [isLiving(agent), listRuns()]).toEqual([false, []]);

  expect((await box.ended(id)).state).toBe(state);
  expect([box.exists('first'), box.exists('second'), itemsOf('ask')]).toEqual([false, false, []]);
  await expect(answerInbox(ask.id, { choice: 'allow' }, 'a test')).rejects.toThrow('Nothing in the inbox');
  expect(itemsOf('finished')).toMatchObject([{ worker: id, state }]);
});

test('a process id that has been given out again does not count as the same process', () => {
  expect([isLiving(ownerOf(process.pid)), isLiving({ pid: process.pid, born: 'before the restart' })]).toEqual([
    true,
    false,
  ]);
});
