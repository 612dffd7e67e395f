// From what an agent asks for to the exact action, and the diff by which a person judges it.
import { ToriError } from '../errors.ts';
import type { Action } from './action.ts';
import { diffOfPull, findPull } from './github.ts';
import { type History, readHistory, tipsOf, walksFor } from './history.ts';
import type { Intent, IntentOf } from './intent.ts';
import { planOpening } from './opening.ts';
import { planUpdates } from './push.ts';
import { defaultRemote, openRemote } from './remote.ts';
import type { Workplace } from './workplace.ts';

export interface Plan {
  action: Action;
  /** Read only when a new draft is left. With `messages` and `added` when the diff is something that goes out. */
  history(): Promise<Partial<History> & { diff: string }>;
  notes?: string[];
}

/** Undefined for a push that would change nothing. */
export async function plan(place: Workplace, intent: Intent): Promise<Plan | undefined> {
  if (intent.kind === 'push') return planPush(place, intent);
  if (intent.kind === 'pull-request-open') return planOpening(place, intent);
  if (intent.kind === 'review' && intent.verdict !== 'APPROVE' && !intent.body)
    throw new ToriError('A review that does not approve needs a body.');
  const { title, ...pull } = await findPull(place, intent);
  const rest = { history: async () => ({ diff: await diffOfPull(place, pull) }), notes: [`Its title is "${title}".`] };
  if (intent.kind === 'review') {
    const { kind, verdict, body = '', comments = [] } = intent;
    return { action: { kind, ...pull, verdict, body, comments }, ...rest };
  }
  const { kind, method, body, deleteBranch, admin } = intent;
  return { action: { kind, ...pull, method, title: intent.title, body, deleteBranch, admin }, ...rest };
}

async function planPush(place: Workplace, intent: IntentOf<'push'>): Promise<Plan | undefined> {
  const { kind, setUpstream = false, pushOptions = [] } = intent;
  const remote = await openRemote(place, intent.remote ?? (await defaultRemote(place, await place.branch())));
  const updates = (await planUpdates(place, remote, intent)).flatMap(({ needed, ...update }) => (needed ? update : []));
  if (updates.length === 0) return undefined;
  return {
    action: { kind, remote: remote.name, address: remote.address, updates, setUpstream, pushOptions },
    history: async () => readHistory(place, walksFor(updates, await tipsOf(place, remote)), updates),
  };
}
