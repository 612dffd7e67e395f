// What tells the project that was trusted from whatever else comes to lie at its path, or inside it.
import { tmpdir } from 'node:os';
import path from 'node:path';
import { statOf } from '../files.ts';
import { readOwnConfig } from '../git/config.ts';
import { gitlinksOf } from '../git/gitlinks.ts';
import { hooksIn } from '../git/layout.ts';
import { isWithin, realPath } from '../paths.ts';
import { findProject, holdsHome, type Project } from './project.ts';

const FROM_INIT =
  /^(core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks)|extensions\.(objectformat|refstorage)|user\.(name|email))$/;

/**
 * Inode numbers are reused, so each comes with its birth time, which no copy or archive sets on Linux.
 * `objects` is in it for a repository that is emptied and refilled in place. Device numbers change between boots.
 */
export function fingerprint({ id, commonDir }: Pick<Project, 'id' | 'commonDir'>): string {
  return [id, ...(commonDir ? [path.join(commonDir, 'objects')] : [])].map((folder) => `${birthOf(folder)};`).join('');
}

/** Whether the repository is as `git init` leaves it, apart from commits: it came from nowhere, and runs nothing. */
export function isNewborn({ main, commonDir }: Project): boolean {
  if (commonDir !== path.join(main, '.git')) return false;
  const { settings, unread } = readOwnConfig(commonDir);
  const hooks = hooksIn(path.join(commonDir, 'hooks'));
  return unread.length + hooks.length === 0 && settings.every(({ key }) => FROM_INIT.test(key));
}

/** Downloads land under the home and temp folders, so trust in one of those is for that folder alone. */
export function coversFoldersBelow(folder: string): boolean {
  return !holdsHome(folder) && ![tmpdir(), '/tmp', '/var/tmp'].some((temp) => isWithin(realPath(temp), folder));
}

/** The checked-out submodules that keep their repository inside this one's, at any depth. */
export function submodulesOf({ root, gitDir }: Project): Project[] {
  if (!gitDir) return [];
  return gitlinksOf(gitDir)
    .map((link) => findProject(path.join(root, link)))
    .filter(({ id }) => isWithin(id, path.join(gitDir, 'modules')))
    .flatMap((submodule) => [submodule, ...submodulesOf(submodule)]);
}

function birthOf(folder: string): string {
  const stats = statOf(folder);
  // Some network file systems keep no birth time. Git writes `description` once, when it makes the repository.
  return `${stats?.ino}@${stats?.birthtimeNs || (statOf(path.join(folder, 'description'))?.ctimeNs ?? 0)}`;
}
