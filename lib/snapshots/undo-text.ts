// An undo's preview, in words.
import path from 'node:path';
import { count } from '../cli/output.ts';
import { projectRelative, tildify } from '../paths.ts';
import { dateAndTime } from '../review/words.ts';
import type { Paint, Style } from '../terminal/colour.ts';
import { visible } from '../terminal/sanitise.ts';
import { censorOf } from './censor.ts';
import type { Item, Value } from './changes.ts';
import { labeller } from './labels.ts';
import { readLogs } from './log.ts';
import { toText } from './raw-path.ts';
import { textIn } from './restore-git.ts';
import { describeGap, loadLimits } from './rules.ts';
import type { Action, Skipped } from './undo-plan.ts';
import type { UndoPlan } from './undo.ts';

const MOST_LINES = 25;
const MOST_IN_FOLDER = 5;

const STYLES = { restore: 'green', revert: 'yellow', remove: 'red' } as const satisfies Record<string, Style>;

/** Lines that are safe for a terminal. Unless `full`, a long list is cut. */
export function describePlan(plan: UndoPlan, paint: Paint, full: boolean = false): string[] {
  const { start, root, actions, skipped, warnings } = plan;
  if (!start) return [`Nothing to undo: no session has changed anything in ${visible(tildify(root))}.`];
  for (const log of readLogs(start.log.store)) censorOf(root).learnPlaces(log);
  const cut = (lines: string[]): string[] =>
    full || lines.length <= MOST_LINES + 1
      ? lines
      : [...lines.slice(0, MOST_LINES), paint('dim', `  and ${lines.length - MOST_LINES} more (--dry-run lists all)`)];
  const when = visible(labeller()(start).when).replace(/^(start|end)/, 'the $1');
  const source = paint('dim', `(${start.id}, ${dateAndTime(start.at)}, ${visible(tildify(root))})`);
  const changes = summarise(actions, root, full).map(
    ([verb, what]) => `  ${paint(STYLES[verb], verb.padEnd(7))}  ${what}`,
  );
  const left = skipped.map(({ item, why }) => `  ${nameOf(item, root)} ${paint('dim', reasonFor(why))}`);
  return [
    changes.length > 0 ? `${paint('bold', `Back to ${when}`)} ${source}` : `Nothing to undo since ${when} ${source}`,
    ...cut(changes),
    ...(left.length > 0 ? [paint('bold', 'Left alone'), ...cut(left)] : []),
    ...warnings.map((warning) => paint('yellow', visible(warning))),
  ];
}

/** What a person would call the thing, safe for a terminal. */
export function nameOf({ kind, path: raw, name = '' }: Item, root: string, value?: Value): string {
  const file = tildify(projectRelative(toText(raw), root));
  const isOwn = file === '.git' || /^[~/]/.test(file);
  const where = isOwn ? '' : ` in ${file}`;
  const ref = toText(name).replace('refs/heads/', 'branch ').replace('refs/tags/', 'tag ');
  const message = toText(textIn(value)?.split('\t')[1] ?? '');
  const text = {
    file: value?.kind === 'folder' ? `${file}/` : file,
    'git-file': file,
    repository: `the repository ${file}`,
    objects: `deleted git objects${where}`,
    ref: ref + where,
    stash: `stash ${name.slice(0, 7)}${message && ` (${message})`}${where}`,
    staged: `the index${where}`,
  }[kind];
  return visible(censorOf(root).redactName(text));
}

type Line = [verb: keyof typeof STYLES, what: string];

/** Git's part comes first, so that cutting a long list never hides it. */
function summarise(actions: Action[], root: string, full: boolean): Line[] {
  const staged = actions.filter(({ item }) => item.kind === 'staged');
  const indexes = [...new Set(staged.map(({ item }) => item.path))].map((gitDir): Line => {
    const paths = staged.filter(({ item }) => item.path === gitDir).length;
    return ['revert', `${nameOf({ kind: 'staged', path: gitDir }, root)}, for ${count(paths, 'path')}`];
  });
  const parents = new Set(actions.map(({ item }) => path.dirname(item.path)));
  // A folder that comes or goes is told by its files.
  const isTold = ({ item, now, want }: Action): boolean =>
    item.kind.endsWith('file') && parents.has(item.path) && !(now && want);
  const inGit = actions.filter((action) => !/^(file|staged)$/.test(action.item.kind) && !isTold(action));
  const files = [...byTopFolder(actions.filter(({ item }) => item.kind === 'file'))].flatMap(([top, below]): Line[] => {
    const shown = [top, ...below].filter((action) => !isTold(action));
    if (full || shown.length <= MOST_IN_FOLDER) return shown.map((action) => lineFor(action, root));
    const [verb, what] = lineFor(top, root);
    return [[verb, `${what} (${count(shown.length, 'file')})`]];
  });
  return [...indexes, ...inGit.map((action) => lineFor(action, root)), ...files];
}

/** Each action, with those below it when it brings or takes a whole folder. Parents must come first. */
function byTopFolder(actions: Action[]): Map<Action, Action[]> {
  const groups = new Map<Action, Action[]>();
  const groupOf = new Map<string, Action[]>();
  for (const action of actions) {
    let group = groupOf.get(path.dirname(action.item.path));
    if (group) group.push(action);
    else groups.set(action, (group = []));
    if (!action.now || !action.want) groupOf.set(action.item.path, group);
  }
  return groups;
}

function lineFor({ item, now, want }: Action, root: string): Line {
  const target = item.kind === 'ref' && textIn(want)?.replace(/^ref: refs\/heads\/|(?<=^[\da-f]{7})[\da-f]+$/, '');
  const to = target ? ` ${now ? 'to' : 'at'} ${visible(censorOf(root).redactName(toText(target)))}` : '';
  return [
    !want ? 'remove' : now && item.kind !== 'objects' ? 'revert' : 'restore',
    nameOf(item, root, want ?? now) + to,
  ];
}

function reasonFor(why: Skipped['why']): string {
  if (why === 'theirs') return 'was changed by someone else';
  if (why === 'blocked') return "has someone else's files in its way";
  if (why === 'checked-out') return 'is checked out';
  return `${describeGap(why, loadLimits())}, so no snapshot holds it`;
}
