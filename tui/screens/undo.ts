import { count } from '../../lib/cli/output.ts';
import { ToriError } from '../../lib/errors.ts';
import type { FollowedSession } from '../../lib/review/follow.ts';
import type { TurnView } from '../../lib/review/view.ts';
import type { App } from '../app.ts';
import { type Line, mark, readPainted } from '../line.ts';
import { ask, folded, showPage } from '../sheets.ts';

/** Shows what going back to the start of the turn would change, for one file or for all, and asks. */
export async function offerUndo(app: App, { review }: FollowedSession, turn: TurnView, file?: string): Promise<void> {
  const snapshot = turn.snapshot ?? turn.changes[0]?.before;
  const why = review.session.imported ? 'An imported session has no snapshots' : `Turn ${turn.index} has no snapshot`;
  if (!snapshot) throw new ToriError(`${why}, so it cannot be undone.`);
  const [{ planUndo, requireUndoer }, { describePlan }, { carryOutUndo }] = await Promise.all([
    import('../../lib/snapshots/undo.ts'),
    import('../../lib/snapshots/undo-text.ts'),
    import('../../lib/snapshots/undo-outcome.ts'),
  ]);
  const request = { cwd: review.session.project, snapshot, paths: file === undefined ? [] : [file] };
  const plan = await app.work('Comparing the project with the snapshot', () => planUndo(request));
  requireUndoer(plan);

  const later = review.turns
    .slice(turn.index)
    .filter(({ changed }) => changed.some(({ path }) => file === undefined || path === file));
  const reach: Line = [[`This also takes back the changes of ${count(later.length, 'later turn')}.`, 'yellow']];
  const lines = readPainted(describePlan(plan, mark, true).join('\n'));
  if (plan.actions.length === 0) return showPage(app, 'Nothing to undo', folded(lines));

  const question = `Undo ${file === undefined ? '' : `${file} from `}turn ${turn.index}?`;
  ask(app, question, folded(later.length > 0 ? [reach, ...lines] : lines), async () => {
    const { said, problems } = await app.work('Undoing', () => carryOutUndo(plan));
    if (problems.length === 0) return app.say(said.join(' '));
    showPage(app, 'Could not restore', folded([...said, ...problems].map((text): Line => [[text]])));
  });
}
