import { listDrafts } from '../approvals/drafts.ts';
import { listAsks } from '../inbox/asks.ts';
import { sessionById } from '../session/journal-list.ts';
import type { OutputLog } from './output.ts';
import type { WorkerRecord } from './record.ts';

/** Calls `onStall` when a worker has printed nothing and recorded nothing for that long. Waiting for a person is no stall. */
export function watchForStall(record: WorkerRecord, output: OutputLog, seconds: number, onStall: () => void): void {
  const everyMs = Math.min(10_000, seconds * 250);
  let [lastSign, quietMs] = ['', 0];
  setInterval(() => {
    const { session, waitSeconds = 0 } = record;
    const drafts = listDrafts().filter(
      (each) => each.state === 'waiting' && Date.now() < each.created + waitSeconds * 1000,
    );
    const waits = [...listAsks(), ...drafts];
    const sign = `${output.heard} ${session && sessionById(session)?.updated}`;
    // Counted in ticks and not by the clock, which runs on while the machine sleeps.
    quietMs = sign !== lastSign || waits.some((each) => each.session === session) ? 0 : quietMs + everyMs;
    lastSign = sign;
    if (quietMs >= seconds * 1000) onStall();
  }, everyMs).unref();
}
