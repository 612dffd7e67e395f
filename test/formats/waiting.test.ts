// What was on disk while work waited for a person, as the tori of its day wrote it: see story-waiting.ts.
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { listDrafts } from '../../lib/approvals/drafts.ts';
import { answerInbox } from '../../lib/inbox/answer.ts';
import { listInbox } from '../../lib/inbox/inbox.ts';
import { recall } from '../../lib/journal/conversations.ts';
import { knownRuns } from '../../lib/runs/folders.ts';
import { isAway } from '../../lib/workers/away.ts';
import { takeMessages } from '../../lib/workers/messages.ts';
import { listWorkers } from '../../lib/workers/record.ts';
import { fixtures, restored } from './fixtures.ts';

describe.each(fixtures(/^v\w+-waiting$/))('%s', (name) => {
  let worker;
  beforeEach(() => {
    restored(name);
    [worker] = listWorkers();
    vi.useFakeTimers({ toFake: ['Date'], now: worker.started + 60_000 });
    return () => vi.useRealTimers();
  });

  test('the inbox, less the ask that has its answer and the end that was seen', async () => {
    const items = listInbox();
    expect(items).toMatchObject([
      { kind: 'ask', what: 'touch one', sessions: [{ session: worker.id }] },
      { kind: 'finished', title: 'Ship it', code: 0, sessions: [{ taint: 'example.com' }] },
    ]);
    expect(await answerInbox(items[0].id, { choice: 'allow' }, 'a test')).toMatch(/Allowed once/);
  });

  test('a boxed worker, its run and its messages', () => {
    expect(worker).toMatchObject({ state: 'running', boxed: true, waitSeconds: 3600 });
    expect(knownRuns()).toMatchObject([{ session: worker.id, boxed: true, attended: false }]);
    expect(takeMessages(worker.id)).toEqual([{ text: 'Use tabs' }]);
  });

  test('being away, a taint, and each step of a draft', () => {
    expect([isAway(), recall('demo', 'c', { id: '' }).taint]).toEqual([true, 'example.com']);
    expect(listDrafts()).toMatchObject([{ state: 'spent', answer: { approved: true }, outcome: { ok: true } }]);
  });
});
