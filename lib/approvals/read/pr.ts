// `gh pr create`, `review` and `merge`.
import { ToriError } from '../../errors.ts';
import { type Flags, readFlags } from './flags.ts';
import type { Command } from './step.ts';

const COMMON = 'R|repo= b|body= F|body-file=';
const CREATE = `t|title= B|base= H|head= d|draft f|fill fill-first fill-verbose no-maintainer-edit
  l|label= a|assignee= r|reviewer= p|project= m|milestone=`;
const REVIEW = 'a|approve r|request-changes c|comment';
const MERGE = 'm|merge s|squash r|rebase t|subject= d|delete-branch admin auto match-head-commit=';

export function readPr(command: Command): object {
  const verb = command.args.find(
    (arg, at) => /^(create|new|review|merge)$/.test(arg) && command.args.slice(0, at).includes('pr'),
  );
  const flags = readFlags(command.args, `${COMMON} ${verb === 'review' ? REVIEW : verb === 'merge' ? MERGE : CREATE}`);
  const { has, value, values } = flags;
  const [, second, pull, ...extra] = flags.operands;
  if (!verb || second !== verb) throw new ToriError('Use gh pr create, gh pr review or gh pr merge.');
  const stray = verb === 'review' || verb === 'merge' ? extra[0] : pull;
  if (stray !== undefined)
    throw new ToriError(`"${stray}" is one argument too many. Put quotes around a title or a body.`);

  const file = value('body-file');
  const body = file === undefined ? value('body') : command.read(file);
  const repository = onHost(value('repo') ?? command.repository, command.host);
  if (verb === 'review') {
    const verdict = oneOf(flags, 'approve', 'request-changes', 'comment').toUpperCase().replace('-', '_');
    return { kind: 'review', repository, pull, verdict, body };
  }
  if (verb === 'merge') {
    if (has('auto'))
      throw new ToriError('--auto would also merge commits that come later. Wait for the checks, then merge.');
    const how = {
      method: oneOf(flags, 'merge', 'squash', 'rebase'),
      deleteBranch: has('delete-branch'),
      admin: has('admin'),
    };
    return {
      kind: 'merge',
      repository,
      pull,
      commit: value('match-head-commit'),
      title: value('subject'),
      body,
      ...how,
    };
  }
  return {
    kind: 'pull-request-open',
    repository,
    title: value('title'),
    body,
    fill: has('fill-first') ? 'first' : has('fill-verbose') ? 'verbose' : has('fill') && 'commits',
    base: value('base'),
    head: value('head'),
    draft: has('draft'),
    noMaintainerEdit: has('no-maintainer-edit'),
    labels: values('label'),
    assignees: values('assignee'),
    reviewers: values('reviewer'),
    projects: values('project'),
    milestone: value('milestone'),
  };
}

export function onHost(repository: string | undefined, host: string | undefined): string | undefined {
  return host && repository?.split('/').length === 2 ? `${host}/${repository}` : repository;
}

function oneOf({ has }: Flags, ...names: string[]): string {
  const [chosen, another] = names.filter(has);
  if (!chosen || another) throw new ToriError(`Give exactly one of ${names.map((name) => `--${name}`).join(', ')}.`);
  return chosen;
}
