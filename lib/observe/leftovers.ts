// The processes that the agent's commands left running. A file that changes between calls is the person's edit, unless
// one of these can be shown to have written it. Linux only.
import { readdirSync, readFileSync } from 'node:fs';
import { isDescendant } from '../processes/family.ts';
import { environmentOf } from '../processes/table.ts';
import { isChanging } from '../shell/class.ts';
import type { Step } from '../shell/facts.ts';
import { Leftover } from './leftover.ts';

export class Leftovers {
  private readonly running = new Map<string, { after: number; named: string[] }>();
  private left: Leftover[] = [];

  /** `sign` is in the environment of each of the session's processes. */
  constructor(private readonly sign: string) {}

  callStarted(id: string, steps: Step[]): void {
    if (process.platform !== 'linux' || !steps.some((step) => isChanging(step.class))) return;
    const named = steps.flatMap((step) => (step.class === 'write' ? step.named.map(({ path }) => path) : []));
    this.running.set(id, { after: latestPid(), named });
  }

  /** Without an id, for every call. */
  callEnded(id?: string): void {
    for (const [call, { after, named }] of this.running) {
      if (id !== undefined && id !== call) continue;
      this.running.delete(call);
      const pids = pidsAfter(after).filter((pid) => environmentOf(pid)?.includes(this.sign));
      const isOrphaned = pids.some((pid) => !isDescendant(pid, process.pid));
      if (pids.length > 0) this.left.push(new Leftover(call, pids, named, isOrphaned));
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

function latestPid(): number {
  return Number(readFileSync('/proc/loadavg', 'latin1').split(' ')[4]);
}

/** Numbers are given out in order, and start again at the top. */
function pidsAfter(first: number): number[] {
  const last = latestPid();
  const isNew = (pid: number): boolean => (first <= last ? pid > first && pid <= last : pid > first || pid <= last);
  return readdirSync('/proc').map(Number).filter(isNew);
}
