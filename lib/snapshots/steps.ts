// Which of the changes between snapshots a session made, as against the person or another session.
import { statOf } from '../files.ts';
import { changesBetween, claimedBy, isRepository, keyOf, type Change } from './changes.ts';
import { beatInterval } from './heart.ts';
import { isLive, type Claim, type Log, type Snapshot } from './log.ts';
import { isStored, type Roots, type TreeReader } from './tree.ts';
import { otherWorktrees } from './worktrees.ts';

/** A stretch of time in which one of a session's calls ran. */
export interface Step {
  before: Snapshot;
  after: Roots;
  session: string;
  claim: Claim;
  since: number;
  until: number;
  /** tori was killed before it saw the call end, so `after` may hold later work too. */
  cut?: true;
}

export class History {
  /** Oldest first, and only those that are still stored. */
  readonly steps: Step[];
  private readonly claimed = new Map<Step, Change[]>();

  /** `logs` are those of one store, and `now` is the working tree at `root` as it is. */
  constructor(
    readonly reader: TreeReader,
    readonly logs: Log[],
    root: string,
    now: Roots,
  ) {
    const here = logs.filter(({ project }) => project.root === root);
    this.steps = [...logs.flatMap(closedSteps), ...here.flatMap((log) => openStep(log, here, now) ?? [])]
      .filter(({ before, after }) => isStored(reader.store, before.roots) && isStored(reader.store, after))
      .sort((a, b) => a.until - b.until);
  }

  /** The steps that the snapshot's session took from it on, in later runs too. */
  stepsFrom(start: Snapshot): Step[] {
    const later = new Set(start.log.snapshots.slice(start.log.snapshots.indexOf(start)));
    return this.steps.filter(({ before, session }) => {
      if (session !== start.session || before.log.project.root !== start.log.project.root) return false;
      return before.log === start.log ? later.has(before) : !start.log.undo && before.at > start.at;
    });
  }

  /** What the step changed, less what another session may have changed at the same time. */
  changesOf(step: Step): Change[] {
    const rivals = this.steps.filter(
      (other) =>
        other.before.log !== step.before.log &&
        other.since < step.until &&
        step.since < other.until &&
        !outranks(step, other),
    );
    const theirs = new Set(rivals.flatMap((rival) => this.allOf(rival).map(keyOf)));
    return this.allOf(step).filter((change) => !theirs.has(keyOf(change)));
  }

  private allOf(step: Step): Change[] {
    let changes = this.claimed.get(step);
    if (!changes) {
      const { roots, log } = step.before;
      const isElsewhere = otherWorktrees(this.reader, log.project, [roots, step.after]);
      const isClaimed = claimedBy(step.claim);
      changes = changesBetween(this.reader, roots, step.after).filter(
        (change) => isClaimed(change) && (log.undo || !isElsewhere(change)) && !(step.cut && isLate(change, step)),
      );
      this.claimed.set(step, changes);
    }
    return changes;
  }
}

function closedSteps({ snapshots }: Log): Step[] {
  return snapshots.flatMap(({ claim, roots, since, at }, index) => {
    const before = snapshots[index - 1];
    return before && claim ? { before, after: roots, session: before.session, claim, since, until: at } : [];
  });
}

/** The call that is running, or that ran when tori was killed. It ends at the next picture that anyone took. */
function openStep(log: Log, here: Log[], now: Roots): Step | undefined {
  const before = log.snapshots.at(-1);
  if (!before || !log.open) return undefined;
  const step = { before, session: before.session, claim: log.open.claim, since: Math.max(log.open.since, before.at) };
  if (isLive(log)) return { ...step, after: now, until: Date.now() };
  const beat = Number(statOf(log.file)?.mtimeMs ?? 0);
  const [next] = here
    .flatMap(({ snapshots }) => snapshots.find(({ at }) => at > Math.max(beat, before.at)) ?? [])
    .sort((a, b) => a.at - b.at);
  const until = Math.min(beat + 1.5 * beatInterval(beat - step.since), next?.at ?? Infinity);
  return { ...step, after: next?.roots ?? now, until, cut: true };
}

/** A deletion has no time of its own, and putting a file back destroys nothing. */
function isLate({ before, after }: Change, { until }: Step): boolean {
  return (after !== undefined && 'at' in after && after.at > until) || (isRepository(after) && !before);
}

/** A file tool that names the path is better evidence than a command, and a short command than a long one around it. */
function outranks(step: Step, other: Step): boolean {
  if ((step.claim === 'all') !== (other.claim === 'all')) return other.claim === 'all';
  return other.since < step.since && step.until < other.until;
}
