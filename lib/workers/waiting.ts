import { type Draft, listDrafts } from '../approvals/drafts.ts';
import { listAsks } from '../inbox/asks.ts';
import { isActive, listWorkers, type WorkerRecord } from './record.ts';

/** Gives a test for whether a running worker waits for a person now, on an ask or on a draft. */
export function whoWaits(): (worker: WorkerRecord) => boolean {
  const asks = listAsks();
  const drafts = listDrafts().filter(({ state }) => state === 'waiting');
  return (worker) => asks.some((ask) => ask.session === worker.session) || drafts.some((each) => waitsOn(worker, each));
}

/** Whether a worker stands still until this draft is answered, and then carries it out. */
export function isAwaited(draft: Draft): boolean {
  return listWorkers().some((worker) => isActive(worker) && waitsOn(worker, draft));
}

function waitsOn({ session, waitSeconds = 0 }: WorkerRecord, draft: Draft): boolean {
  return draft.session === session && Date.now() < draft.created + waitSeconds * 1000;
}
