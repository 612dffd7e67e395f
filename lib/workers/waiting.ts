import { listDrafts } from '../approvals/drafts.ts';
import { listAsks } from '../inbox/asks.ts';
import type { WorkerRecord } from './record.ts';

/** Gives a test for whether a running worker waits for a person now, on an ask or on a draft. */
export function whoWaits(): (worker: WorkerRecord) => boolean {
  const asks = listAsks();
  const drafts = listDrafts().filter(({ state }) => state === 'waiting');
  return ({ session, waitSeconds = 0 }) =>
    asks.some((ask) => ask.session === session) ||
    drafts.some((draft) => draft.session === session && Date.now() < draft.created + waitSeconds * 1000);
}
