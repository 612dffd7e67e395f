// A repository that an undo puts back has new inodes, and so looks to the trust store like someone else's.
import { sessionById } from '../journal/list.ts';
import { readJournal } from '../journal/read.ts';
import { isPerson } from '../runs/person.ts';
import { findProject } from '../trust/project.ts';
import { listProjects, trustProject } from '../trust/store.ts';
import { changesBetween, isRepository } from './changes.ts';
import type { Snapshot } from './log.ts';
import { toRaw } from './raw-path.ts';
import { TreeReader, type Entry, type Roots } from './tree.ts';
import type { Action } from './undo-plan.ts';

/** Trusts the project again if its settings and hooks are those with which a trusted session started. Says whether it did. */
export async function restoreTrust({ log }: Snapshot, done: Action[]): Promise<boolean> {
  const { id, root, commonDir } = log.project;
  const [first] = log.snapshots;
  const restored = done.find(({ item }) => item.kind === 'repository' && item.path === toRaw(commonDir ?? ''));
  if (!first || !restored || !isRepository(restored.want) || !isPerson()) return false;
  const session = sessionById(first.session);
  const runs = session ? readJournal(session).filter((record) => record.type === 'run') : [];
  const wasTrusted = runs.length > 0 && runs.every(({ trusted }) => trusted);
  if (!wasTrusted || !listProjects().some((each) => each.id === id && each.standing === 'replaced')) return false;

  const reader = new TreeReader(log.store);
  const [then, now] = [reader.at(first.roots, restored.item.path), restored.want];
  const part = (entry: Entry | undefined, name: string): Roots => ({ '/': reader.below(entry, name) });
  if (['config', 'hooks'].some((name) => changesBetween(reader, part(then, name), part(now, name)).length > 0))
    return false;
  await trustProject(findProject(root));
  return true;
}
