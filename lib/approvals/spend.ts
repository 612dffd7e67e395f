// tori carries out an approved draft itself, from the draft alone. What the agent changes meanwhile cannot get into it.
import { messageOf, ToriError } from '../errors.ts';
import { redactShapes } from '../secrets/shapes.ts';
import type { Action, Merge, Opening, Review } from './action.ts';
import { auditDraft, type Draft, mark, readDraft } from './drafts.ts';
import { findPull, routeTo } from './github.ts';
import { readyPush } from './push.ts';
import { SEND_MS, Workplace } from './workplace.ts';

const LONGEST_REPORT = 2000;

/**
 * Spends an approval, and gives what came of it. It throws if it is refused, which spends nothing, or if it fails, which does.
 * The caller is the draft's own session, or has made sure that a person asks.
 */
export async function sendDraft(
  id: string,
  by: string,
  redact: (text: string) => string = redactShapes,
): Promise<string> {
  const draft = readDraft(id);
  const tell = (text: string): string => redact(text).slice(0, LONGEST_REPORT);
  let send: () => Promise<string>;
  try {
    requireApproved(draft);
    send = await ready(new Workplace(draft.folder), draft.action);
    requireApproved(readDraft(id));
    // Before anything is sent, so that no crash can leave it to be spent again.
    if (!mark(id, 'spent', { by, at: Date.now() })) requireApproved({ ...draft, state: 'spent' });
  } catch (error) {
    const reason = tell(messageOf(error));
    await auditDraft(draft, false, `refused to ${by}. ${reason}`);
    throw new ToriError(`Draft ${id} was not carried out. ${reason}`);
  }
  const outcome = await auditDraft(draft, true, `spent by ${by}.`)
    .then(send)
    .then(
      (said) => ({ ok: true, said: tell(said) }),
      (error) => ({ ok: false, said: tell(messageOf(error)) }),
    );
  mark(id, 'outcome', outcome);
  await auditDraft(draft, outcome.ok, `${outcome.ok ? 'carried out' : 'failed'}. ${outcome.said}`);
  if (!outcome.ok) throw new ToriError(`Draft ${id} failed, and its approval is spent. ${outcome.said}`);
  return outcome.said;
}

function requireApproved({ state, answer }: Draft): void {
  if (state === 'approved') return;
  const reasons = {
    waiting: 'The person has not answered it yet.',
    denied: `The person denied it${answer?.note ? `: ${answer.note}` : '.'}`,
    replaced: `Draft ${answer?.replacedBy} has taken its place.`,
    expired: 'It has expired.',
    spent: 'Its approval has been spent, and covers one use.',
  };
  throw new ToriError(reasons[state]);
}

async function ready(place: Workplace, action: Action): Promise<() => Promise<string>> {
  if (action.kind === 'push') return readyPush(place, action);
  if (action.kind === 'pull-request-open') {
    const push = await readyPush(place, action.push);
    return async () => {
      const pushed = await push();
      return open(place, action).then(
        (address) => `${pushed} Opened ${address}`,
        (error) => Promise.reject(new ToriError(`${pushed} Then ${messageOf(error)}`)),
      );
    };
  }
  const { repository, number, commit } = action;
  const { base } = await findPull(place, { repository, pull: String(number), commit });
  if (base !== action.base) throw new ToriError(`Pull request #${number} now goes into ${base}, not ${action.base}.`);
  return () => (action.kind === 'review' ? review(place, action) : merge(place, action));
}

/** With `--head`, gh pushes nothing itself. */
function open(place: Workplace, action: Opening): Promise<string> {
  const { repository: repo, base, head, title, draft, milestone, body } = action;
  const { labels: label, assignees: assignee, reviewers: reviewer, projects: project } = action;
  const given = { repo, base, head, title, draft, label, assignee, reviewer, project, milestone };
  const flags = flagsOf({ ...given, 'no-maintainer-edit': action.noMaintainerEdit, 'body-file': '-' });
  return place.gh(['pr', 'create', ...flags], { input: body, timeout: SEND_MS });
}

/** `gh pr review` can name neither a commit nor a line. */
async function review(
  place: Workplace,
  { repository, number, commit, verdict, body, comments }: Review,
): Promise<string> {
  const input = JSON.stringify({ commit_id: commit, event: verdict, body: body || undefined, comments });
  const route = routeTo(repository, `pulls/${number}/reviews`);
  const address = await place.gh(['api', ...route, '--input=-', '--jq=.html_url'], { input, timeout: SEND_MS });
  return `Submitted ${address}`;
}

/** GitHub itself refuses the merge if the head is any other by then. With `--repo`, gh leaves local branches alone. */
async function merge(place: Workplace, action: Merge): Promise<string> {
  const { repository: repo, number, commit, method, title: subject, body, admin } = action;
  const flags = flagsOf({
    repo,
    [method]: true,
    'match-head-commit': commit,
    subject,
    'body-file': body === undefined ? undefined : '-',
    'delete-branch': action.deleteBranch,
    admin,
  });
  await place.gh(['pr', 'merge', String(number), ...flags], { input: body, timeout: SEND_MS });
  return `GitHub accepted the merge of ${repo}#${number}.`;
}

function flagsOf(given: Record<string, string | string[] | boolean | undefined>): string[] {
  return Object.entries(given).flatMap(([name, value]) =>
    value === true ? `--${name}` : [value || []].flat().map((each) => `--${name}=${each}`),
  );
}
