import { Failures } from './failures.ts';
import type { CheckRun, Edit, Standing, TurnMarks, Verdict } from './marks.ts';

const NO_BADGE: Standing = { verdict: null, basis: [], settledBy: [] };
/** A verdict names at most this many checks. */
const MOST_NAMED = 8;

/**
 * Each turn's verdict, and how later turns settle it. A turn's checks settle the earlier ones together, when the next
 * turn starts; until then the same is worked out on demand. Only turns that are not yet verified are held on to.
 */
export class Verdicts {
  private readonly ended = new WeakMap<TurnMarks, Standing>();
  private readonly open = new Set<TurnMarks>();
  private readonly failures = new Failures();
  /** The checks whose exit was seen since this turn started, the latest run of each. */
  private readonly round = new Map<string, CheckRun>();
  private closedVerified = 0;

  addRun(run: CheckRun): void {
    if (run.result === 'unseen') return;
    this.failures.add(run);
    this.round.delete(run.command);
    this.round.set(run.command, run);
  }

  /** To be called when a result or a change arrives for a turn that is no longer the current one. */
  revise(turn: TurnMarks): void {
    const before = this.ended.get(turn);
    if (!before) return;
    const failures = this.failures.list();
    if (before.verdict === 'verified') this.closedVerified--;
    this.keep(turn, settle(turn, ownStanding(turn, failures), before.settledBy, failures));
  }

  /** The next turn starts. */
  close(current: TurnMarks): void {
    for (const [turn, standing] of this.now(current)) this.keep(turn, standing);
    this.round.clear();
    if (this.open.size === 0) this.failures.forgetBefore(current.index);
  }

  /** The current turn, and every earlier one that was not verified when it started, as they stand now. */
  now(current: TurnMarks): Map<TurnMarks, Standing> {
    const failures = this.failures.list();
    const round = [...this.round.values()];
    const standings = new Map<TurnMarks, Standing>();
    for (const turn of this.open) standings.set(turn, settle(turn, this.before(turn), round, failures));
    return standings.set(current, ownStanding(current, failures));
  }

  /** How an earlier turn stood when the current one started. */
  before(turn: TurnMarks): Standing {
    return this.ended.get(turn) ?? NO_BADGE;
  }

  tally(current: TurnMarks): Record<Verdict, number> {
    const tally = { verified: this.closedVerified, failed: 0, unverified: 0 };
    for (const { verdict } of this.now(current).values()) if (verdict) tally[verdict]++;
    return tally;
  }

  private keep(turn: TurnMarks, standing: Standing): void {
    this.ended.set(turn, standing);
    if (standing.verdict === 'verified') this.closedVerified++;
    if (standing.verdict === 'failed' || standing.verdict === 'unverified') this.open.add(turn);
    else this.open.delete(turn);
  }
}

/** Whether the check started after the turn's last change to code. */
export function isFresh(run: CheckRun, edits: Edit[]): boolean {
  return edits.every((edit) => run.start > edit.end || (run.start === edit.start && run.step > edit.step));
}

export function runsOf(turn: TurnMarks): CheckRun[] {
  return [...turn.runs.values()].flat();
}

function ownStanding(turn: TurnMarks, failures: CheckRun[]): Standing {
  if (!hasChangedCode(turn)) return NO_BADGE;
  const fresh = runsOf(turn)
    .filter((run) => isFresh(run, turn.edits))
    .sort((a, b) => a.start - b.start);
  const failed = failures.filter((run) => run.turn === turn.index);
  if (failed.length > 0 && fresh.some((run) => run.result !== 'unseen')) return standing('failed', failed);
  const last = fresh.at(-1);
  if (!last || last.result === 'unseen') return standing('unverified', last ? [last] : []);
  // Its failure was cleared, or taken over by a later turn's.
  if (last.result === 'failed') return standing('failed', [last]);
  return standing('verified', passesIn(fresh));
}

function hasChangedCode({ changed }: TurnMarks): boolean {
  for (const isCode of changed.values()) if (isCode) return true;
  return false;
}

function settle(turn: TurnMarks, before: Standing, round: CheckRun[], failures: CheckRun[]): Standing {
  if (before.verdict === 'verified' || before.verdict === null) return before;
  const later = round.filter((run) => run.turn > turn.index && isFresh(run, turn.edits));
  if (later.length === 0) return before;
  const failed = failures.slice(0, MOST_NAMED).filter((run) => run.turn >= turn.index);
  if (failed.length === 0) return standing('verified', passesIn(later), passesIn(later));
  const failedLater = failed.filter((run) => run.turn > turn.index);
  if (failedLater.length > 0) return standing('failed', failed, failedLater);
  return standing('failed', failed, before.verdict === 'failed' ? [] : later);
}

function passesIn(runs: CheckRun[]): CheckRun[] {
  return [...new Map(runs.filter((run) => run.result === 'passed').map((run) => [run.command, run])).values()];
}

function standing(verdict: Verdict, basis: CheckRun[], settledBy: CheckRun[] = []): Standing {
  return { verdict, basis: basis.slice(0, MOST_NAMED), settledBy: settledBy.slice(0, MOST_NAMED) };
}
