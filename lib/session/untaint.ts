import { audit } from '../gate/audit/write.ts';
import { request } from '../protocol/client.ts';
import { reachableRuns } from './control.ts';
import type { SessionInfo } from './journal-list.ts';
import { readHeader, readJournal } from './journal-read.ts';
import { reopenJournal } from './journal.ts';
import { lastTaint } from './log.ts';

/** Clears a session's taint, whether it is running or will be resumed. Gives where the taint came from, if it had any. */
export async function untaint(session: SessionInfo, by?: string): Promise<string | undefined> {
  const runs = await reachableRuns((run) => run.session === session.id);
  const cleared =
    runs.length > 0 ? await Promise.all(runs.map((run) => request(run, 'session.untaint'))) : [untaintJournal(session)];
  const source = cleared.find(Boolean) ?? undefined;
  if (source) {
    const who = { session: session.id, agent: readHeader(session).agent, tool: 'untaint', class: '-', tainted: false };
    await audit({
      ...who,
      decision: 'allow',
      summary: 'tori untaint',
      reason: by ? `The taint from ${source} was cleared by ${by}.` : `The person cleared the taint from ${source}.`,
    });
  }
  return source;
}

function untaintJournal(session: SessionInfo): string | undefined {
  const taint = lastTaint(readJournal(session));
  if (taint) {
    const journal = reopenJournal(session);
    journal.append({ type: 'untaint', at: Date.now() });
    journal.close();
  }
  return taint?.source;
}
