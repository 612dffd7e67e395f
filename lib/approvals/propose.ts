// Finds the draft that a session already has for an action, or leaves a new one.
import { isDeepStrictEqual } from 'node:util';
import { discover } from '../git/repositories.ts';
import type { Parts } from '../session/parts.ts';
import { type Action, targetOf } from './action.ts';
import { auditDraft, type Draft, listDrafts, mark, saveDraft, outcomeOf } from './drafts.ts';
import { requireRead } from './heads.ts';
import type { Intent } from './intent.ts';
import { type Plan, plan } from './plan.ts';
import { screenHistory, screenWords } from './screen.ts';
import type { Workplace } from './workplace.ts';

export interface Proposed {
  draft: Draft;
  /** Says which approval does not cover it, and why. */
  mismatch?: string;
}

/** Undefined for a push that would change nothing. Calls for one session must not overlap. */
export async function propose(parts: Parts, place: Workplace, intent: Intent): Promise<Proposed | undefined> {
  screenWords(intent, parts.secrets);
  const planned = await plan(place, intent);
  if (!planned) return undefined;
  const action: Action = JSON.parse(JSON.stringify(planned.action));
  screenWords(action, parts.secrets);
  if ('number' in action && !('commit' in intent && intent.commit)) requireRead(parts, action);

  const folder = discover(place.folder)?.tree ?? place.folder;
  const versions = listDrafts().filter(
    (draft) => draft.session === parts.log.id && targetOf(draft.action) === targetOf(action),
  );
  const same = versions.filter((draft) => draft.folder === folder && isDeepStrictEqual(draft.action, action));
  const draft = same.findLast(stands) ?? (await leave(parts, folder, { ...planned, action }, same.at(-1)));
  const others = versions.filter(({ id }) => id !== draft.id);
  for (const { id } of others.filter(({ state }) => state === 'waiting' && draft.state === 'waiting'))
    mark(id, 'answer', { approved: false, by: 'tori', at: Date.now(), replacedBy: draft.id });

  const approved = draft.state === 'waiting' && others.findLast(({ state }) => state === 'approved');
  if (!approved) return { draft };
  const why = `does not cover this, which differs in: ${differences(approved.action, action).join(', ') || 'folder'}.`;
  await auditDraft(approved, false, why);
  return { draft, mismatch: `The approval of draft ${approved.id} ${why}` };
}

/** After a failure or a crash the same action may be put to the person again. */
function stands({ state, outcome, expires }: Draft): boolean {
  if (state === 'spent') return outcome?.ok === true && Date.now() < expires;
  return state !== 'expired' && state !== 'replaced';
}

async function leave(parts: Parts, folder: string, planned: Plan, earlier: Draft | undefined): Promise<Draft> {
  const { log, secrets, project } = parts;
  const { isSecret } = parts.surroundings(folder);
  const { diff, masked } = screenHistory(await planned.history(), { secrets, folder, isSecret });
  const notes = [
    ...(planned.notes ?? []),
    ...(masked > 0 ? [`What looks like a credential is masked in ${masked} of the diff's lines.`] : []),
    ...(earlier?.spent ? [`Draft ${earlier.id} was the same. ${outcomeOf(earlier)}`] : []),
  ].map(secrets.redact);
  const from = { session: log.id, agent: log.agent, project: project.root, folder, taint: log.taint };
  return saveDraft({ ...from, action: planned.action, notes }, diff);
}

function differences(one: Action, other: Action): string[] {
  const fields = ({ ...action }: Action): Record<string, unknown> =>
    action.kind === 'push' ? { ...action, updates: undefined, commit: action.updates } : action;
  const [a, b] = [fields(one), fields(other)];
  const names = Object.keys({ ...a, ...b }).filter((name) => !isDeepStrictEqual(a[name], b[name]));
  return names.filter((name) => name !== 'push' || !names.includes('commit'));
}
