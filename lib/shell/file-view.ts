import { lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../errors.ts';
import type { FileView } from './facts.ts';

const MOST_LINKS = 40;
const LONGEST_PATH = 4096;

/** The real file system. */
export const realFiles: FileView = {
  kind(file) {
    const stats = attempt(() => lstatSync(file, { throwIfNoEntry: false }));
    if (!stats) return undefined;
    if (stats.isSymbolicLink()) return 'link';
    return stats.isDirectory() ? 'folder' : stats.isFile() ? 'file' : 'other';
  },
  real: (file) => (file.length > LONGEST_PATH ? file : follow(file, { links: MOST_LINKS })),
  list: (folder) => attempt(() => readdirSync(folder)) ?? [],
};

/** Follows a dangling link too, because a write through it creates its target. */
function follow(file: string, left: { links: number }): string {
  const kind = realFiles.kind(file);
  const real = kind && attempt(() => realpathSync.native(file));
  if (real) return real;
  const parent = path.dirname(file);
  if (parent === file) return file;
  const folder = follow(parent, left);
  const target = kind === 'link' && left.links-- > 0 && attempt(() => readlinkSync(file));
  return target ? follow(path.resolve(folder, target), left) : path.join(folder, path.basename(file));
}
