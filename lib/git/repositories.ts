import path from 'node:path';
import { namesIn, stampOf, statOf } from '../files.ts';
import { realPath } from '../paths.ts';
import { gitlinksOf } from './gitlinks.ts';
import { commonDirOf, gitDirIn, isGitDir } from './layout.ts';

const DEEPEST_MODULE = 12;

export interface Repository {
  gitDir: string;
  /** The folder whose `.git` leads to it. Absent for a bare repository, and a submodule that is not checked out. */
  tree?: string;
}

const linksByGitDir = new Map<string, { stamp: string; links: string[] }>();

/** The repository that git uses when it starts in a folder, which may be an embedded bare one. */
export function discover(folder: string): Repository | undefined {
  for (let tree = realPath(folder); ; tree = path.dirname(tree)) {
    const repository = repositoryAt(tree);
    if (repository || tree === '/') return repository;
  }
}

export function repositoryAt(folder: string): Repository | undefined {
  const gitDir = gitDirIn(folder);
  if (gitDir) return { gitDir, tree: folder };
  if (!isGitDir(folder)) return undefined;
  const parent = path.dirname(folder);
  return gitDirIn(parent) === folder ? { gitDir: folder, tree: parent } : { gitDir: folder };
}

/** These repositories, and every other that a git command in them enters: submodules and recorded nested ones. */
export function withNested(
  repositories: Repository[],
  mayEnter: (folder: string) => boolean = () => true,
): Repository[] {
  const found = new Map<string, Repository>();
  const add = (repository: Repository | undefined): void => {
    if (!repository || found.has(repository.gitDir)) return;
    const { gitDir, tree } = repository;
    found.set(gitDir, repository);
    if (!mayEnter(gitDir)) return;
    const linked = tree ? linksOf(gitDir).map((link) => realPath(path.join(tree, link))) : [];
    for (const folder of linked.filter(mayEnter)) add(repositoryAt(folder));
  };
  repositories.forEach(add);
  for (const { gitDir } of found.values()) {
    if (!mayEnter(gitDir)) continue;
    for (const owner of new Set([gitDir, commonDirOf(gitDir)])) {
      for (const module of modulesIn(path.join(owner, 'modules'))) add({ gitDir: module });
    }
  }
  return [...found.values()];
}

function linksOf(gitDir: string): string[] {
  const stamp = stampOf(path.join(gitDir, 'index'));
  const known = linksByGitDir.get(gitDir);
  if (known?.stamp === stamp) return known.links;
  const links = gitlinksOf(gitDir);
  linksByGitDir.set(gitDir, { stamp, links });
  return links;
}

/** A submodule's name may hold slashes, so its git directory lies at any depth. */
function modulesIn(folder: string, depth: number = 0): string[] {
  const stats = statOf(folder, { follow: false });
  if (!stats || depth > DEEPEST_MODULE) return [];
  if (depth > 0 && isGitDir(folder)) return [realPath(folder)];
  return stats.isDirectory() ? namesIn(folder).flatMap((name) => modulesIn(path.join(folder, name), depth + 1)) : [];
}
