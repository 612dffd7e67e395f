// What a request to a code host's API does.
import type { HazardId } from '../hazards/index.ts';
import type { Value } from '../value.ts';

const ROUTES: [RegExp, HazardId][] = [
  [/\/(merge|merges|merge-upstream)$/, 'merge'],
  [/\/(reviews(\/[^/]+(\/(events|dismissals))?)?|approve)$/, 'review'],
  [/\/(comments|notes)(\/|$)/, 'comment'],
  [/\/(pulls|merge_requests)$/, 'pull-request-open'],
  [/\/(git\/refs|contents)(\/|$)/, 'push'],
  [/(\/releases|^gists)(\/|$)/, 'publish'],
];

const MUTATIONS: [RegExp, HazardId][] = [
  [/\b(mergePullRequest|enablePullRequestAutoMerge|enqueuePullRequest|mergeBranch)\b/, 'merge'],
  [/\bcreatePullRequest\b/, 'pull-request-open'],
  [/\b(add|submit|dismiss)PullRequestReview\b/, 'review'],
  [/\b(add\w*Comment|addPullRequestReviewThread\w*)\b/, 'comment'],
  [/\b(createCommitOnBranch|updateRefs?|createRef)\b/, 'push'],
];

/** The hazards of a REST request. None for one that only reads. */
export function forgeAction(method: string, route: string): HazardId[] {
  if (method === 'GET' || method === 'HEAD') return [];
  const path = route.replace(/\/?([?#].*)?$/s, '');
  const action = ROUTES.find(([pattern]) => pattern.test(path))?.[1] ?? 'remote-change';
  if (method !== 'DELETE') return [action];
  return /\/(labels|assignees|requested_reviewers|reactions)(\/|$)/.test(path)
    ? ['remote-change']
    : ['remote-delete', 'remote-change'];
}

/** The same for GraphQL. A query that is not known beforehand may be a mutation. */
export function graphqlAction(query: Value): HazardId[] {
  if (query.gap !== 0 && !/\bmutation\b/.test(query.text)) return [];
  const actions = MUTATIONS.filter(([pattern]) => pattern.test(query.text)).map(([, id]) => id);
  const deletes: HazardId[] = /\bdelete[A-Z]\w*\s*\(/.test(query.text) ? ['remote-delete'] : [];
  return [...deletes, ...(actions.length > 0 ? actions : ['remote-change' as const])];
}
