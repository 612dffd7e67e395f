// A draft as a person reads it: everything that would go out.
import { tildify } from '../paths.ts';
import { quoted, visible, visibleLines } from '../terminal/sanitise.ts';
import type { Action, Push } from './action.ts';
import { type Draft, readDiff, readDraft } from './drafts.ts';
import type { LineComment } from './intent.ts';

type Row = [label: string, value: string | string[] | false | undefined];

/** `text` and `diff` are safe to print. */
export function describeDraft(id: string): { draft: Draft; text: string; diff: string } {
  const draft = readDraft(id);
  const { action, agent, session, folder, taint, notes, summary } = draft;
  const rows: Row[] = [
    ['From', `${agent}, session ${session}, in ${tildify(folder)}`],
    ['Tainted by', taint],
    ...rowsOf(action),
    ...notes.map((note): Row => ['Note', note]),
  ];
  const table = rows
    .map(([label, value]) => [label, [value || []].flat().join(', ')] as const)
    .flatMap(([label, value]) => (value ? `${label.padEnd(12)}${visible(value)}` : []));
  const passages = [
    ...(action.kind !== 'push' && action.body ? [section('Body', action.body)] : []),
    ...(action.kind === 'review' ? action.comments.map((comment) => section(placeOf(comment), comment.body)) : []),
  ];
  const text = [visible(summary), table.join('\n'), ...passages].join('\n\n');
  return { draft, text, diff: printable(readDiff(draft)) };
}

function rowsOf(action: Action): Row[] {
  if (action.kind === 'push') return pushRows(action);
  const common: Row[] = [
    ['Repository', action.repository],
    ['Branches', `${action.head} into ${action.base}`],
    ['Commit', action.commit],
  ];
  if (action.kind === 'review') return [...common, ['Verdict', action.verdict.toLowerCase().replace('_', ' ')]];
  if (action.kind === 'merge') {
    return [
      ...common,
      ['Method', action.method],
      ['Title', action.title],
      ['Also', action.admin && "overrides the branch's protection, as an administrator"],
      ['Also', action.deleteBranch && `deletes ${action.head} on the remote`],
    ];
  }
  return [
    ...common,
    ...pushRows(action.push),
    ['Title', action.title],
    ['Opens as', action.draft && 'a draft'],
    ['Also', action.noMaintainerEdit && 'maintainers may not edit it'],
    ['Labels', action.labels],
    ['Assignees', action.assignees],
    ['Reviewers', action.reviewers],
    ['Projects', action.projects],
    ['Milestone', action.milestone],
  ];
}

function pushRows({ remote, address, updates, pushOptions }: Push): Row[] {
  return [
    ['Remote', `${remote} (${address})`],
    ...updates.map(({ commit, to }): Row => ['Pushes', `${commit} to ${to}`]),
    ['Options', pushOptions],
  ];
}

function placeOf({ path, line, start_line: start, side, position }: LineComment): string {
  const lines = line === undefined ? `, line ${position} of its diff` : `:${start ? `${start}-` : ''}${line}`;
  return `Comment on ${path}${lines}${side === 'LEFT' ? ' (before the change)' : ''}`;
}

function section(heading: string, text: string): string {
  return `${visible(heading)}\n${quoted(printable(text.trimEnd()))}`;
}

function printable(text: string): string {
  return visibleLines(text.replaceAll('\r\n', '\n').replaceAll('\t', '    '));
}
