import { projectRelative } from '../paths.ts';
import type { Survey } from './coverage.ts';
import { toText } from './raw-path.ts';
import { describeGap, loadLimits } from './rules.ts';
import type { Store } from './store.ts';
import { isLoss, TreeReader, walk, type Roots } from './tree.ts';

const MOST_NAMED = 3;

/** One sentence on what a snapshot could not hold, if there is anything. */
export function leftOutOf(store: Store, roots: Roots, project: string): string | undefined {
  const total = gapsIn(roots);
  if (total === 0) return undefined;
  const named: string[] = [];
  for (const [root, top] of Object.entries(roots)) {
    for (const [path, entry] of walk(store, top, root, ({ gaps }) => gaps > 0 && named.length < MOST_NAMED)) {
      if (!isLoss(entry) || named.length === MOST_NAMED) continue;
      named.push(`${projectRelative(toText(path), project)} ${describeGap(entry.why, loadLimits())}`);
    }
  }
  return `Left out of snapshots: ${named.join('; ')}${total > named.length ? `; and ${total - named.length} more` : ''}.`;
}

export function gapsIn(roots: Roots): number {
  return Object.values(roots).reduce((sum, root) => sum + (root?.kind === 'folder' ? root.gaps : 0), 0);
}

export function surveySnapshot(store: Store, roots: Roots): Survey {
  return function* (file) {
    const top = new TreeReader(store).at(roots, file);
    if (!top) return;
    const below = walk(store, top, file, ({ gaps, repositories }) => gaps + repositories > 0);
    for (const entries of [[[file, top] as const], below]) {
      for (const [path, entry] of entries) {
        if (entry.kind === 'gap') yield [path, entry.why];
        else if (entry.kind === 'folder' && path.endsWith('/.git')) yield [path, 'repository'];
      }
    }
  };
}
