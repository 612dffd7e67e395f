// An outward action with nothing left to look up. It is what a person approves, and all that tori carries out.
import type { IntentOf, LineComment } from './intent.ts';

export interface RefUpdate {
  /** What named the commit here, which must still name it when it is pushed. */
  from: string;
  commit: string;
  to: string;
}

export interface Push {
  kind: 'push';
  remote: string;
  /** The remote's address, without any password. */
  address: string;
  updates: RefUpdate[];
  setUpstream: boolean;
  pushOptions: string[];
}

export interface Opening extends Omit<IntentOf<'pull-request-open'>, 'fill'> {
  /** `host/owner/name` */
  repository: string;
  title: string;
  body: string;
  base: string;
  /** `owner:branch` for a fork. */
  head: string;
  commit: string;
  push: Push;
}

export interface Pull {
  repository: string;
  number: number;
  base: string;
  head: string;
  commit: string;
}

export interface Review extends Pull {
  kind: 'review';
  verdict: IntentOf<'review'>['verdict'];
  body: string;
  comments: LineComment[];
}

export interface Merge extends Pull, Omit<IntentOf<'merge'>, 'pull' | keyof Pull> {}

export type Action = Push | Opening | Review | Merge;

const VERDICTS = { APPROVE: 'Approve', REQUEST_CHANGES: 'Request changes on', COMMENT: 'Comment on' };
const METHODS = { merge: 'Merge', squash: 'Squash and merge', rebase: 'Rebase and merge' };

export function summarise(action: Action): string {
  if (action.kind === 'push') {
    const refs = action.updates.map(({ to, commit }) => `${shortRef(to)} at ${shortHash(commit)}`);
    return `Push ${refs.join(', ')} to ${action.address}`;
  }
  const at = `at ${shortHash(action.commit)}`;
  if (action.kind === 'pull-request-open')
    return `Open "${action.title}" on ${action.repository}, ${action.head} ${at} into ${action.base}`;
  const pull = `${action.repository}#${action.number} ${at}`;
  return action.kind === 'review'
    ? `${VERDICTS[action.verdict]} ${pull}`
    : `${METHODS[action.method]} ${pull} into ${action.base}`;
}

/** Two actions with one target are versions of the same piece of work. */
export function targetOf(action: Action): string {
  if (action.kind === 'push') return [action.kind, action.address, ...action.updates.map(({ to }) => to)].join(' ');
  return [action.kind, action.repository, action.kind === 'pull-request-open' ? action.head : action.number].join(' ');
}

export function shortRef(ref: string): string {
  return ref.replace(/^refs\/heads\//, '').replace(/^refs\/tags\//, 'tag ');
}

export function shortHash(commit: string): string {
  return commit.slice(0, 10);
}
