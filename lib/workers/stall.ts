import { sessionById } from '../journal/list.ts';
import type { OutputLog } from './output.ts';
import type { WorkerRecord } from './record.ts';
import { whoWaits } from './waiting.ts';

/** Calls `onStall` when a worker has printed nothing and recorded nothing for that long. Waiting for a person is no stall. */
export function watchForStall(record: WorkerRecord, output: OutputLog, seconds: number, onStall: () => void): void {
  const everyMs = Math.min(10_000, seconds * 250);
  let [lastSign, quietMs] = ['', 0];
  setInterval(() => {
    const { session } = record;
    const sign = `${output.heard} ${session && sessionById(session)?.updated}`;
    // Counted in ticks and not by the clock, which runs on while the machine sleeps.
    quietMs = sign !== lastSign || whoWaits()(record) ? 0 : quietMs + everyMs;
    lastSign = sign;
    if (quietMs >= seconds * 1000) onStall();
  }, everyMs).unref();
}
