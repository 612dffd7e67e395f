import { audit } from '../gate/audit/write.ts';
import type { SessionInfo } from '../journal/list.ts';
import { readHeader, readJournal } from '../journal/read.ts';
import { taintOf } from '../journal/taint.ts';
import { reopenJournal } from '../journal/write.ts';
import { request } from '../protocol/client.ts';
import { reachableRuns } from './control.ts';

/** Clears a session's taint, whether it is running or will be resumed. Gives where the taint came from, if it had any. */
export async function untaint(session: SessionInfo, by: string): Promise<string | undefined> {
  const runs = await reachableRuns((run) => run.session === session.id);
  if (runs.length > 0)
    return (await Promise.all(runs.map((run) => request(run, 'session.untaint', { by })))).find(Boolean) ?? undefined;
  const source = untaintJournal(session);
  await auditUntaint(session.id, readHeader(session).agent, source, by);
  return source;
}

export function auditUntaint(session: string, agent: string, source: string | undefined, by: string): Promise<void> {
  const reason = source ? `The taint from ${source} was cleared by ${by}.` : `There was no taint for ${by} to clear.`;
  const who = { session, agent, tool: 'untaint', class: '-', tainted: false };
  return audit({ ...who, decision: 'allow', summary: 'tori untaint', reason });
}

function untaintJournal(session: SessionInfo): string | undefined {
  const taint = taintOf(session.id, readJournal(session));
  if (taint !== undefined) {
    const journal = reopenJournal(session);
    journal.append({ type: 'untaint', at: Date.now() });
    journal.close();
  }
  return taint;
}
