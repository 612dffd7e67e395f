// A clock that is put back makes nothing wait, or hold, for longer. Jumps within a session are in session.test.ts.
import { expect, onTestFinished, test, vi } from 'vitest';
import { answerDraft, readDraft } from '../../lib/approvals/drafts.ts';
import { parkAsk } from '../../lib/inbox/asks.ts';
import { draft } from '../remote/support.ts';
import { sandbox } from '../support/sandbox.ts';

function putBack() {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 365 * 864e5 });
  onTestFinished(() => void vi.useRealTimers());
}

test('an approval lapses', async () => {
  const { id } = draft(sandbox({ git: false }));
  expect((await answerDraft(id, true, 'a test')).state).toBe('approved');
  putBack();
  expect(readDraft(id).state).toBe('expired');
});

test('a parked ask runs out', async () => {
  sandbox({ git: false });
  const question = { tool: 'shell', what: 'ls', why: '', class: 'read', snapshot: '', deadlineMs: 150 };
  const answer = parkAsk(question, { cwd: '/' }, { session: 's', agent: 'a', project: '/' });
  putBack();
  expect(await answer).toEqual({ choice: 'timeout' });
});
