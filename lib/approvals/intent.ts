// What an agent asks for, in a command or through a tool, before branches and pull requests are looked up.
import * as v from 'valibot';
import { ToriError } from '../errors.ts';

const text = v.optional(v.string());
const flag = v.optional(v.boolean());
/** It goes on a command line, where it must not read as an option. */
const name = v.pipe(v.string(), v.regex(/^[^-\0][^\0]*$/, 'must not be empty or start with a dash'));
const names = v.optional(v.array(name));
const line = v.optional(v.pipe(v.number(), v.integer(), v.minValue(1)));
const side = v.optional(v.picklist(['LEFT', 'RIGHT']));

/** As GitHub's REST API takes it. */
const lineComment = v.pipe(
  v.strictObject({
    path: v.string(),
    body: v.string(),
    line,
    side,
    start_line: line,
    start_side: side,
    position: line,
  }),
  v.check((comment) => (comment.line ?? comment.position) !== undefined, 'needs a line'),
);

const onPull = {
  repository: v.optional(name),
  /** A number, an address or a branch. Without one, the current branch's. */
  pull: v.optional(name),
  /** The head that was read. */
  commit: v.optional(v.pipe(v.string(), v.regex(/^[0-9a-f]{7,64}$/, 'must be the hash of a commit'))),
};

export const intent = v.variant('kind', [
  v.strictObject({
    kind: v.literal('push'),
    remote: v.optional(name),
    refspecs: names,
    also: v.optional(v.array(v.picklist(['--all', '--tags', '--follow-tags', '--no-follow-tags']))),
    setUpstream: flag,
    pushOptions: v.optional(v.array(v.string())),
  }),
  v.strictObject({
    kind: v.literal('pull-request-open'),
    repository: v.optional(name),
    title: text,
    body: text,
    /** Where a title or a body that is not given comes from. */
    fill: v.optional(v.picklist(['commits', 'first', 'verbose'])),
    base: v.optional(name),
    head: v.optional(name),
    draft: flag,
    noMaintainerEdit: flag,
    labels: names,
    assignees: names,
    reviewers: names,
    projects: names,
    milestone: v.optional(name),
  }),
  v.strictObject({
    kind: v.literal('review'),
    ...onPull,
    verdict: v.picklist(['APPROVE', 'REQUEST_CHANGES', 'COMMENT']),
    body: text,
    comments: v.optional(v.array(lineComment)),
  }),
  v.strictObject({
    kind: v.literal('merge'),
    ...onPull,
    method: v.picklist(['merge', 'squash', 'rebase']),
    title: text,
    body: text,
    deleteBranch: flag,
    admin: flag,
  }),
]);

export type Intent = v.InferOutput<typeof intent>;
export type IntentOf<Kind> = Extract<Intent, { kind: Kind }>;
export type LineComment = v.InferOutput<typeof lineComment>;

export function checkIntent(given: unknown): Intent {
  const result = v.safeParse(intent, given, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new ToriError(`Its ${v.getDotPath(issue) ?? 'request'} is not valid: ${issue.message}.`);
}
