// Works out what going back to a snapshot would change, and what it must leave alone. It writes nothing.
import path from 'node:path';
import { isWithin } from '../paths.ts';
import { chainsOf, matches, valuesIn, withHidden, type Chain, type Edit } from './chains.ts';
import { changesBetween, isIncidental, isRepository, keyOf, type Item, type Value } from './changes.ts';
import type { Snapshot } from './log.ts';
import { toRaw } from './raw-path.ts';
import type { History } from './steps.ts';
import { readListing, type Roots, type TreeReader, type Why } from './tree.ts';
import { otherWorktrees } from './worktrees.ts';

export interface Action extends Omit<Chain, 'own'> {
  now: Value;
}

export interface Skipped {
  item: Item;
  /** `theirs`: someone else changed it. `blocked`: putting it back would remove or pass through something else. */
  why: 'theirs' | 'blocked' | 'checked-out' | Why;
}

export interface Scope {
  /** Raw absolute paths. None means everything. */
  paths: string[];
  /** Go back whoever made the change. */
  force: boolean;
}

export function planActions(
  history: History,
  start: Snapshot,
  now: Roots,
  scope: Scope,
): { actions: Action[]; skipped: Skipped[] } {
  const { reader } = history;
  const isElsewhere = otherWorktrees(reader, start.log.project, [start.roots, now]);
  const everything = changesBetween(reader, start.roots, now).filter((change) => !isElsewhere(change));
  const edits = scope.force ? [{ before: start.roots, after: now, changes: everything }] : editsFrom(history, start);
  const valueNow = valuesIn(reader, now);
  const chains = withHidden(reader, chainsOf(reader, edits), valueNow);
  const inScope = (item: Item, want?: Value): boolean => isInScope(item, want, scope.paths, start);
  const actions = new Map<string, Action>();
  const skipped: Skipped[] = [];

  for (const { own, ...chain } of chains.filter(({ item, want }) => inScope(item, want))) {
    const action = { ...chain, now: valueNow(chain.item) };
    if (matches(reader, chain.item, chain.want, action.now)) continue;
    const why = obstacleTo(reader, action, own, now);
    if (why) skipped.push({ item: chain.item, why });
    else actions.set(keyOf(chain.item), action);
  }
  skipped.push(...dropImpossible(reader, actions, now));

  const known = new Set(chains.map(({ item }) => keyOf(item)));
  const wholes = chains.filter(({ item }) => item.kind === 'repository').map(({ item }) => item.path);
  for (const { before, after, ...item } of everything) {
    if (known.has(keyOf(item)) || !inScope(item) || wholes.some((whole) => isWithin(item.path, whole))) continue;
    const isFolder = [before, after].every((value) => !value || value.kind === 'folder');
    const worthSaying = item.kind === 'file' ? !isFolder : /ref|stash|repository/.test(item.kind);
    if (worthSaying && !isIncidental({ ...item, before, after })) skipped.push({ item, why: 'theirs' });
  }
  return { actions: [...actions.values()].sort(byPath), skipped: skipped.sort(byPath) };
}

export function editsFrom(history: History, start: Snapshot): Edit[] {
  return history
    .stepsFrom(start)
    .map((step) => ({ before: step.before.roots, after: step.after, changes: history.changesOf(step) }));
}

function obstacleTo(
  reader: TreeReader,
  { item, want, now }: Action,
  own: Value[],
  roots: Roots,
): Skipped['why'] | undefined {
  if (want?.kind === 'gap') return want.why;
  if (item.kind !== 'file' && item.kind !== 'git-file' && item.kind !== 'repository') {
    if (!isRepository(reader.at(roots, item.path))) return 'theirs';
    if (item.kind === 'objects') return undefined;
  }
  // An undo that was killed while it swapped one kind of thing for another has left nothing there.
  const halfDone =
    !now && own.some((value) => item.kind === 'repository' || (value && isFolder(value) !== isFolder(want)));
  if (!halfDone && !own.some((value) => matches(reader, item, value, now))) return 'theirs';
  if (isRepository(now) && now.gaps > 0) return 'full';
  if (now?.kind !== 'gap') return undefined;
  // A file that the session made too large is stored after all, when the plan is applied.
  if (now.why === 'large' && want) return undefined;
  // What no snapshot holds is never overwritten. An unreadable file only gets its mode back.
  const harmless = now.why === 'special' ? want : now.why === 'unreadable' && want && 'mode' in want;
  return harmless ? undefined : now.why;
}

/** Takes out the actions that others' changes have made unsafe. */
function dropImpossible(reader: TreeReader, actions: Map<string, Action>, now: Roots): Skipped[] {
  const skipped: Skipped[] = [];
  const drop = ({ item }: Action, why?: Skipped['why']): void => {
    actions.delete(keyOf(item));
    if (why) skipped.push({ item, why });
  };
  const actionAt = (file: string): Action | undefined =>
    (['file', 'git-file', 'repository'] as const).map((kind) => actions.get(keyOf({ kind, path: file }))).find(Boolean);
  const sorted = [...actions.values()].sort(byPath);

  for (const action of sorted.toReversed()) {
    const { item, now: folder, want } = action;
    if (!item.kind.endsWith('file') || !isFolder(folder) || isFolder(want)) continue;
    const children = [...readListing(reader.store, folder).keys()].map((name) => actionAt(`${item.path}/${name}`));
    if (children.some((child) => !child || child.want)) drop(action, want && 'blocked');
  }
  for (const action of sorted) {
    const { item, want, from } = action;
    if (item.kind === 'ref' && !want) {
      const head: Item = { ...item, name: 'HEAD' };
      const isOn = (value: Value): boolean => value?.kind === 'text' && value.text === `ref: ${item.name}`;
      const finalHead = actions.get(keyOf(head))?.want ?? valuesIn(reader, now)(head);
      if (isOn(finalHead) && !isOn(valuesIn(reader, from)(head))) drop(action, 'checked-out');
    }
    if (item.name !== undefined || !want || !actions.has(keyOf(item))) continue;
    for (let parent = path.dirname(item.path); parent !== '/'; parent = path.dirname(parent)) {
      const planned = actionAt(parent);
      const value = planned ? planned.want : reader.at(now, parent);
      if (isFolder(value)) break;
      if (!value) continue;
      drop(action, 'blocked');
      break;
    }
  }
  return skipped;
}

/** A named file brings its staged version, and the folders that it needs. */
function isInScope({ kind, path: file, name }: Item, want: Value, paths: string[], { log }: Snapshot): boolean {
  if (paths.length === 0) return true;
  const tree = file === toRaw(log.project.gitDir ?? '') ? toRaw(log.project.root) : path.dirname(file);
  const place = kind === 'staged' ? `${tree}/${name}` : file;
  return paths.some((named) => {
    if (kind === 'file') return isWithin(place, named) || (isFolder(want) && isWithin(named, place));
    // `tori undo -- .` is about files, so refs move only when the git directory itself is named.
    return isWithin(place, named) && (kind === 'staged' || kind === 'repository' || /\/\.git(\/|$)/.test(named));
  });
}

function isFolder(value: Value): value is Value & { kind: 'folder' } {
  return value?.kind === 'folder';
}

function byPath({ item: a }: { item: Item }, { item: b }: { item: Item }): number {
  const [left, right] = [`${a.path}\0${a.name ?? ''}`, `${b.path}\0${b.name ?? ''}`];
  return left < right ? -1 : Number(left > right);
}
