// Notices that the agent writes files itself while one of its commands runs, as one does that does not wait for a check.
import { openForWriting, ownDiskWrites, writtenBy } from '../../processes/writes.ts';

/** File times come from a clock that lags by up to a tick. */
const TICK_MS = 10;

export class Writer {
  private withChildren: number;
  private own: number;
  private looked = Date.now();

  constructor(private readonly pid: number) {
    this.withChildren = writtenBy(pid).disk;
    this.own = ownDiskWrites(pid);
  }

  /** Whether it has written to disk since the last time, other than to a log that it holds open. */
  hasWritten(): boolean {
    const { withChildren, own, looked } = this;
    this.looked = Date.now();
    this.withChildren = writtenBy(this.pid).disk;
    if (this.withChildren === withChildren) return false;
    this.own = ownDiskWrites(this.pid);
    return this.own > own && ![...openForWriting(this.pid)].some(([, at]) => at > looked - TICK_MS);
  }
}
