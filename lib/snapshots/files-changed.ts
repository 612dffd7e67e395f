import type { ChangeRecord } from '../journal/records.ts';
import { signatureOf, type Change } from './changes.ts';
import { toText } from './raw-path.ts';

export type FileChange = ChangeRecord['files'][number];
export type ChangedFile = FileChange & Pick<Change, 'before' | 'after'>;

const IS_FILE = /^(file|link|gap (?!special))/;
/** A file that is left out for these reasons has no stamp, so nothing can be said of it. */
const IS_UNKNOWN = /^gap (rebuilt|full)/;

/** The changes that a person would call a changed file: not folders, git's own files or a build's output. */
export function changedFiles(changes: Change[]): ChangedFile[] {
  return changes.flatMap(({ kind, path, before, after }) => {
    const file = kind === 'file' && fileChange(path, signatureOf(before), signatureOf(after));
    return file ? { ...file, before, after } : [];
  });
}

/** The same for one raw path of the working tree, from its signatures. */
export function fileChange(path: string, before: string, after: string): FileChange | undefined {
  if (before === after || IS_UNKNOWN.test(before) || IS_UNKNOWN.test(after)) return undefined;
  const [was, is] = [IS_FILE.test(before), IS_FILE.test(after)];
  return was || is ? { path: toText(path), change: !was ? 'added' : is ? 'modified' : 'deleted' } : undefined;
}
