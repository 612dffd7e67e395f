import { covers } from './check-options.ts';
import type { Check, CheckRun } from './marks.ts';

/** How many passes are remembered for the sake of a background check that reports late. */
const RECENT_PASSES = 64;

/** The checks that failed and have not passed since. */
export class Failures {
  /** A chain is cleared once each check in it has passed. */
  private readonly uncleared = new Map<string, { run: CheckRun; left: Check[] }>();
  private readonly passes: CheckRun[] = [];

  add(run: CheckRun): void {
    if (run.result === 'passed') {
      if (this.passes.push(run) > RECENT_PASSES) this.passes.shift();
      for (const [key, failure] of this.uncleared) {
        failure.left = failure.left.filter((check) => !clears(run, failure.run, check));
        if (failure.left.length === 0) this.uncleared.delete(key);
      }
      return;
    }
    const left = run.checks.filter((check) => !this.passes.some((pass) => clears(pass, run, check)));
    const key = JSON.stringify(run.checks);
    const newer = (this.uncleared.get(key)?.run.start ?? -1) > run.start;
    if (left.length > 0 && !newer) this.uncleared.set(key, { run, left });
  }

  /** The latest first. */
  list(): CheckRun[] {
    return Array.from(this.uncleared.values(), ({ run }) => run).sort((a, b) => b.start - a.start);
  }

  forgetBefore(turn: number): void {
    for (const [key, { run }] of this.uncleared) if (run.turn < turn) this.uncleared.delete(key);
  }
}

function clears(pass: CheckRun, failed: CheckRun, check: Check): boolean {
  const later = pass.start > failed.start || (pass.start === failed.start && pass.step > failed.step);
  return later && pass.checks.some((passed) => covers(passed, check));
}
