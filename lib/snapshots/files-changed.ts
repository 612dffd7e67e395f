import type { ChangeRecord } from '../session/records.ts';
import { isSame, type Change, type Value } from './changes.ts';
import { toText } from './raw-path.ts';

export type ChangedFile = ChangeRecord['files'][number] & Pick<Change, 'before' | 'after'>;

/** The changes that a person would call a changed file: not folders, git's own files or a build's output. */
export function changedFiles(changes: Change[]): ChangedFile[] {
  return changes.flatMap(({ kind, path, before, after }) => {
    if (kind !== 'file' || isSame(before, after) || [before, after].some(isUnknown)) return [];
    const [was, is] = [isFile(before), isFile(after)];
    return was || is ? { path: toText(path), change: !was ? 'added' : is ? 'modified' : 'deleted', before, after } : [];
  });
}

function isFile(value: Value): boolean {
  return value?.kind === 'file' || value?.kind === 'link' || (value?.kind === 'gap' && value.why !== 'special');
}

/** A file that is left out for these reasons has no stamp, so nothing can be said of it. */
function isUnknown(value: Value): boolean {
  return value?.kind === 'gap' && (value.why === 'rebuilt' || value.why === 'full');
}
