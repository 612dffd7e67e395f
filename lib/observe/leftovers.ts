// The processes that the agent's commands left running. A file that changes between calls is the person's edit, unless
// one of these can be shown to have written it. Linux only.
import { lineage } from '../processes/family.ts';
import { latestPid, pidsAfter } from '../processes/recent.ts';
import { environmentOf } from '../processes/table.ts';
import { isChanging } from '../shell/class.ts';
import type { Step } from '../shell/facts.ts';
import { Leftover } from './leftover.ts';

export class Leftovers {
  private readonly running = new Map<string, { after: number; named: string[]; orphansOnly: boolean }>();
  private left: Leftover[] = [];

  /** `sign` is in the environment of each of the session's processes. */
  constructor(private readonly sign: string) {}

  /** `orphansOnly` where the agent's next command may have started by the time that this one is known to have ended. */
  callStarted(id: string, steps: Step[], orphansOnly: boolean): void {
    if (process.platform !== 'linux' || !steps.some((step) => isChanging(step.class))) return;
    const named = steps.flatMap((step) => (step.class === 'write' ? step.named.map(({ path }) => path) : []));
    this.running.set(id, { after: latestPid(), named, orphansOnly });
  }

  /** Without an id, for every call. */
  callEnded(id?: string): void {
    for (const [call, { after, named, orphansOnly }] of this.running) {
      if (id !== undefined && id !== call) continue;
      this.running.delete(call);
      const pids = pidsAfter(after).filter((pid) => environmentOf(pid)?.includes(this.sign));
      const orphans = pids.filter((pid) => isOrphan(pid, pids));
      const left = orphansOnly || orphans.length > 0 ? orphans : pids;
      if (left.length > 0) this.left.push(new Leftover(call, left, named, orphans.length > 0));
    }
  }

  /**
   * Of the files that changed since the last time, those that each call's leftovers wrote. While a call runs it is the
   * likelier author, so only `direct` evidence counts.
   */
  async authorsOf(changed: () => Promise<string[]>, direct: boolean): Promise<Map<string, string[]>> {
    for (const leftover of this.left) leftover.closeWindow();
    const judged = this.left.toReversed();
    this.left = this.left.filter((leftover) => !leftover.isOver);
    const authors = new Map<string, string[]>();
    const unclaimed = new Set(judged.length > 0 ? await changed() : []);
    for (const leftover of judged) {
      if (unclaimed.size === 0) break;
      const files = leftover.wrote([...unclaimed], direct);
      for (const file of files) unclaimed.delete(file);
      if (files.length > 0) authors.set(leftover.call, files);
    }
    return authors;
  }
}

/** Under the exec watch tori itself takes orphans in, so what counts is whether an older process of the agent's is above it. */
function isOrphan(pid: number, recent: number[]): boolean {
  const belowTori = lineage(pid).find(({ parent }) => parent === process.pid);
  return !belowTori || recent.includes(belowTori.pid);
}
