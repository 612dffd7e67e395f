import path from 'node:path';
import { namesIn, readRegular, statOf } from '../files.ts';
import { isWithin, realPath } from '../paths.ts';
import { parseData } from '../settings/parse.ts';
import type { FolderReader } from './finding.ts';

/** `unread` hears of each file that is there but gave nothing, so that the scan can say so. */
export function openFolder(
  root: string,
  cwd: string,
  unread: (file: string, problem: string) => void = () => {},
): FolderReader {
  const top = realPath(root);
  const start = realPath(cwd);
  const below = isWithin(start, top) ? path.relative(top, start).split('/').filter(Boolean) : [];

  const inside = (file: string): string | undefined => {
    const real = realPath(path.resolve(top, file));
    if (isWithin(real, top)) return real;
    unread(file, 'links out of the folder');
    return undefined;
  };
  const exists = (file: string): boolean => {
    const written = path.resolve(top, file);
    if (!isWithin(written, top)) return false;
    // Behind a link that leads out, anything may be: the answer is yes, without looking.
    const leadsOut = written !== top && !isWithin(realPath(path.dirname(written)), top);
    return leadsOut || statOf(written, { follow: false }) !== undefined;
  };
  const text = (file: string): string | undefined => {
    const real = exists(file) ? inside(file) : undefined;
    const { bytes, problem } = real ? readRegular(real) : {};
    if (problem) unread(file, problem);
    return bytes?.toString();
  };
  return {
    levels: ['', ...below.map((_, index) => below.slice(0, index + 1).join('/'))],
    exists,
    text,
    data(file) {
      const source = text(file);
      try {
        return source === undefined ? undefined : parseData(file, source);
      } catch {
        unread(file, 'cannot be parsed');
        return undefined;
      }
    },
    list(folder) {
      const real = exists(folder) ? inside(folder) : undefined;
      return real ? namesIn(real).sort() : [];
    },
  };
}
