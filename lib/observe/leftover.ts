// What one call left running, and the evidence that it wrote a file. The kernel does not say who wrote one.
import path from 'node:path';
import { statOf } from '../files.ts';
import { isWithin, realPath } from '../paths.ts';
import { treeOf } from '../processes/family.ts';
import { isLiving, type Owner, ownerOf } from '../processes/owner.ts';
import { argvOf } from '../processes/table.ts';
import { openForWriting, type Written, writtenBy } from '../processes/writes.ts';

/** It is looked at again after a twentieth of its age. One that lives longer than `for` is a server, and costs nothing more. */
const LOOK_AGAIN = { share: 0.05, soonest: 50, latest: 2000, for: 10 * 60_000 };
/** How long a program may take from its last write to its end. */
const WINDING_UP_MS = 300;
/** A runtime wakes its threads by writing eight bytes to itself. */
const WAKINGS = 8;

interface Sample {
  written: Map<number, Written>;
  open: Map<string, number>;
}

export class Leftover {
  private readonly since = Date.now();
  private readonly named: string[];
  private members: Owner[];
  /** As the window for changes began, and as the next one does. */
  private before: Sample;
  private next: Sample;
  private lastAlive = this.since;
  /** When its end was noticed. */
  private ended: number | undefined;

  constructor(
    readonly call: string,
    pids: number[],
    /** The paths of its line's commands that write. */
    named: string[],
    /** Otherwise it may be a helper of the agent's, which only happened to start during the call. */
    private readonly isOrphaned: boolean,
  ) {
    // A shell that still has the command to run carries its words.
    const words = pids.flatMap(argvOf).join(' ');
    this.named = named.filter((file) => words.includes(path.basename(file))).map(realPath);
    this.members = pids.map(ownerOf);
    this.before = this.next = sampleOf(pids);
    this.lookLater();
  }

  get isOver(): boolean {
    return this.ended !== undefined;
  }

  /** To be called just before the changed files are listed, so that no write falls between two windows. */
  closeWindow(): void {
    this.look();
    [this.before, this.next] = [this.next, sampleOf(this.members.map(({ pid }) => pid))];
  }

  /** Those of the files that changed in the window that it wrote. */
  wrote(files: string[], direct: boolean): string[] {
    // It may have ended while the files were listed, and its counts with it.
    this.look();
    const { before } = this;
    const pids = [...new Set(this.members.flatMap(({ pid }) => treeOf(pid)))];
    this.members = pids.map(ownerOf);
    const now = sampleOf(pids);
    const grown = (kind: 'all' | 'disk'): number =>
      [...now.written].reduce((sum, [pid, each]) => sum + each[kind] - (before.written.get(pid)?.[kind] ?? 0), 0);
    const [all, disk] = [grown('all'), grown('disk')];
    const stats = new Map(files.map((file) => [file, statOf(file)]));
    const total = [...stats.values()].reduce((sum, each) => sum + Number(each?.size ?? 0), 0);
    const hasLogged = [...now.open].some(([file, at]) => at !== before.open.get(file));
    const fits = (size: number): boolean =>
      disk > 0 && !hasLogged && all >= size && all - size < WAKINGS * 8 && (all - size) % 8 === 0;
    return files.filter((file) => {
      // A deletion shows in its folder's time.
      const at = Number((stats.get(file) ?? statOf(path.dirname(file)))?.ctimeMs ?? 0);
      if (at < this.since || (this.ended === undefined ? all === 0 : at > this.ended)) return false;
      if (this.named.some((each) => isWithin(file, each))) return true;
      if (direct) return false;
      if (now.open.has(file) || before.open.has(file)) return true;
      if (this.ended === undefined) return fits(Number(stats.get(file)?.size)) || fits(total);
      return (
        this.isOrphaned && at >= this.lastAlive - WINDING_UP_MS && this.ended - this.lastAlive < 2 * LOOK_AGAIN.latest
      );
    });
  }

  private look(): void {
    this.members = this.members.filter(isLiving);
    if (this.members.length > 0) this.lastAlive = Date.now();
    else this.ended ??= Date.now();
  }

  private lookLater(): void {
    const age = Date.now() - this.since;
    if (this.isOver || age > LOOK_AGAIN.for) return;
    const delay = Math.min(LOOK_AGAIN.latest, Math.max(LOOK_AGAIN.soonest, age * LOOK_AGAIN.share));
    setTimeout(() => (this.look(), this.lookLater()), delay).unref();
  }
}

function sampleOf(pids: number[]): Sample {
  return {
    written: new Map(pids.map((pid) => [pid, writtenBy(pid)])),
    open: new Map(pids.flatMap((pid) => [...openForWriting(pid)])),
  };
}
