import { nameOf } from './undo-text.ts';
import { restoreTrust } from './undo-trust.ts';
import { applyUndo, type UndoPlan } from './undo.ts';

/** Sentences that are safe for a terminal. */
export interface UndoOutcome {
  said: string[];
  /** Each names something that could not be restored, and why. */
  problems: string[];
}

/** Does all of an undo that a person has agreed to, on the command line or in the review. */
export async function carryOutUndo(plan: UndoPlan): Promise<UndoOutcome> {
  const { done, failures, snapshot } = applyUndo(plan);
  const problems = [...new Set(failures.map(({ item, problem }) => `${nameOf(item, plan.root)}: ${problem}.`))];
  if (done.length === 0) return { said: [], problems };
  const trusted = plan.start && (await restoreTrust(plan.start, done));
  const said = [
    ...(trusted ? ['The repository is trusted, as it was before.'] : []),
    `${problems.length > 0 ? 'Partly undone' : 'Undone'}. To take this back: tori undo ${snapshot}`,
  ];
  return { said, problems };
}
