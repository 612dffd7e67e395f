// Carries out a plan, in an order that can be cut off anywhere and taken up again.
import { messageOf } from '../errors.ts';
import type { Item } from './changes.ts';
import { Restorer } from './restore-files.ts';
import { GitRestorer, textIn } from './restore-git.ts';
import type { Entry, Roots, TreeReader } from './tree.ts';
import type { Action } from './undo-plan.ts';

export interface Failure {
  item: Item;
  problem: string;
}

/** One failure does not stop the rest. `progress` is called before each change. */
export function applyActions(reader: TreeReader, actions: Action[], now: Roots, progress: () => void): Failure[] {
  const files = new Restorer(reader.store, Object.keys(now));
  const git = new GitRestorer(files, reader);
  const failures = new Map<Item, string>();
  const attempt = (group: Action[], work: () => void): void => {
    if (group.some(({ item }) => failures.has(item))) return;
    try {
      progress();
      work();
    } catch (error) {
      for (const { item } of group) failures.set(item, messageOf(error));
    }
  };
  const each = (list: Action[], work: (action: Action) => void): void =>
    list.forEach((action) => attempt([action], () => work(action)));
  const ofKind = (pattern: RegExp): Action[] => actions.filter(({ item }) => pattern.test(item.kind));
  const onDisk = ofKind(/file|repository/);
  const inGit = ofKind(/objects|ref|stash|staged/);

  each(onDisk.toReversed(), ({ item, now: old, want }) => {
    if (!old || isLocked(old)) return;
    const isFolder = old.kind === 'folder';
    if (item.kind === 'repository' && isFolder) files.removeTree(item.path);
    else if (!want || isFolder !== (want.kind === 'folder')) files.remove(item.path, isFolder);
  });
  each(onDisk, ({ item, now: old, want }) => {
    if (!want || isLocked(old)) return;
    if (item.kind === 'repository') files.putTree(item.path, want as Entry);
    else if (want.kind !== 'folder' || old?.kind !== 'folder') files.put(item.path, want as Entry);
  });

  const needObjects = actions.filter(
    ({ item, want }) => want && (!/file/.test(item.kind) || item.path.endsWith('/index')),
  );
  each(needObjects, ({ item, from }) => git.objects(item.path.replace(/\/index$/, ''), from));
  const refs = ofKind(/ref/).sort((a, b) => Number(!!a.want) - Number(!!b.want));
  each(refs, ({ item, want }) => git.ref(item.path, item.name ?? '', textIn(want)));
  for (const gitDir of new Set(inGit.map(({ item }) => item.path))) {
    const [stashes = [], staged = []] = [/stash/, /staged/].map((kind) =>
      ofKind(kind).filter(({ item }) => item.path === gitDir),
    );
    if (stashes.length > 0) attempt(stashes, () => git.stashes(gitDir, stashes, now));
    if (staged.length > 0) attempt(staged, () => git.staged(gitDir, staged));
  }

  each(onDisk.toReversed(), ({ item, now: old, want }) => {
    if (want?.kind === 'folder' || (want?.kind === 'file' && isLocked(old))) files.setMode(item.path, want.mode);
  });
  return [...failures].map(([item, problem]) => ({ item, problem }));
}

function isLocked(value: Action['now']): boolean {
  return value?.kind === 'gap' && value.why === 'unreadable';
}
