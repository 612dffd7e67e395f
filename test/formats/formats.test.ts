// Each folder here was written by the tori of its day (see record.ts), and every later tori must read all of it.
import fs from 'node:fs';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { listDrafts, readDiff } from '../../lib/approvals/drafts.ts';
import { verifyAudit } from '../../lib/gate/audit/read.ts';
import { audit } from '../../lib/gate/audit/write.ts';
import { daysAgo } from '../../lib/history/days.ts';
import { listInbox } from '../../lib/inbox/inbox.ts';
import { sessionOfConversation } from '../../lib/journal/conversations.ts';
import { listSessions } from '../../lib/journal/list.ts';
import { readHeader, readJournal } from '../../lib/journal/read.ts';
import { taintOf } from '../../lib/journal/taint.ts';
import { forgetProposals } from '../../lib/project/accept.ts';
import { readRemote } from '../../lib/remote/store.ts';
import { sinceLastLook } from '../../lib/review/looked.ts';
import { loadPolicy } from '../../lib/settings/policy.ts';
import { loadSettings } from '../../lib/settings/settings.ts';
import { readLogs } from '../../lib/snapshots/log.ts';
import { Store } from '../../lib/snapshots/store.ts';
import { walk } from '../../lib/snapshots/tree.ts';
import { listProjects } from '../../lib/trust/store.ts';
import { readAutopilot } from '../../lib/workers/autopilot/store.ts';
import { listWorkers } from '../../lib/workers/record.ts';
import { fixtures, restored, rewrite } from './fixtures.ts';

describe.each(fixtures(/^v\w+$/))('%s', (name) => {
  let box, session, project;
  beforeEach(() => {
    box = restored(name);
    session = sessionOfConversation('demo', 'c');
    const header = readHeader(session);
    project = { id: header.projectId, root: header.project, main: header.projectMain };
    vi.useFakeTimers({ toFake: ['Date'], now: header.at + 60_000 });
    return () => vi.useRealTimers();
  });

  test('journals', async () => {
    expect(listSessions(project)).toHaveLength(2);
    for (const each of listSessions())
      expect(readJournal(each)).toEqual(
        fs
          .readFileSync(each.file, 'utf8')
          .trimEnd()
          .split('\n')
          .map((line) => JSON.parse(line)),
      );
    expect((await box.json('review', session.id)).turns).toMatchObject([
      { prompt: 'Change a.js', verdict: 'verified', blindEdits: ['a.js'], secrets: [{ path: '.env' }] },
      { prompt: 'Ship it' },
    ]);
  });

  test('the audit log, which can also be added to', async () => {
    const before = await verifyAudit();
    const { stdout } = await box.tori(['audit', '--json']);
    expect(stdout).toMatch(/"decision":"deny".*terraform apply/);
    expect(stdout).not.toContain('unreadable');
    await audit(JSON.parse(stdout.split('\n')[0]));
    expect(await verifyAudit()).toMatchObject({ ok: true, lines: before.lines + 1 });
  });

  test('every byte of every snapshot', () => {
    const store = Store.of(project);
    const versions = new Set();
    for (const { roots } of readLogs(store).flatMap(({ snapshots }) => snapshots))
      for (const [root, top] of Object.entries(roots))
        for (const [file, entry] of walk(store, top, root, () => true)) {
          const bytes = entry.kind === 'file' && store.read(entry.id);
          if (file.endsWith('/a.js')) versions.add(String(bytes));
        }
    expect([...versions].sort()).toEqual(['one\n', 'two\n']);
  });

  test('settings, trust and proposals', async () => {
    expect(loadSettings()).toMatchObject({ history: { auditDays: 'forever' }, problems: [] });
    expect(loadPolicy(box.project)).toMatchObject({ commands: [{ words: ['terraform'], decision: 'deny' }] });
    // It was trusted, and the folder is no longer there.
    expect(listProjects()).toMatchObject([{ path: project.main, standing: 'replaced' }]);
    expect(await forgetProposals(project)).toBe(true);
  });

  test('unattended work', () => {
    expect(listDrafts()).toMatchObject([{ state: 'waiting', session: session.id }]);
    expect(readDiff(listDrafts()[0])).not.toBe('');
    expect(listWorkers()).toMatchObject([{ command: 'echo hello', state: 'finished' }]);
    expect(readAutopilot().jobs).toMatchObject([{ prompt: 'Write the docs' }]);
    expect(JSON.stringify(listInbox())).toContain('terraform apply');
    expect(readRemote().devices).toMatchObject([{ name: 'Phone' }]);
  });

  test('a taint, and where the folder was, which v1 had no copy of', () => {
    const [birth] = Object.values(readHeader(session).births ?? {});
    expect(taintOf(session.id, name === 'v1' ? readJournal(session) : [])).toBe('example.com');
    if (name === 'v1') return;
    rewrite(/\/places\//, (text) => text.replace(']', ',"/moved"]'));
    expect([readHeader(session).project, birth]).toEqual(['/moved', expect.stringMatching(/^\d+-\d+$/)]);
  });

  test('days of use, and looks', () => {
    expect(daysAgo(0)).toBeGreaterThan(0);
    expect(sinceLastLook()({ id: session.id, updated: readHeader(session).at })).toBe(false);
  });
});
