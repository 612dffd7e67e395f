import { homedir } from 'node:os';
import path from 'node:path';
import { textOf } from '../files.ts';
import { lastValue, readOwnConfig } from '../git/config.ts';
import { commonDirOf, gitDirIn, locate } from '../git/layout.ts';
import { isWithin, realPath } from '../paths.ts';

/** Every path is absolute, with links followed. */
export interface Project {
  /** The git common directory. It is the folder itself where there is no git, or where `.git` is a mere pointer. */
  id: string;
  /** The top of this working tree. */
  root: string;
  /** The main working tree: the path that people see, and that settings are keyed by. */
  main: string;
  gitDir?: string;
  commonDir?: string;
}

/** The project that a folder belongs to. It starts no process, and never believes `core.worktree` about the root. */
export function findProject(folder: string): Project {
  const start = realPath(path.resolve(folder));
  for (let root = start; ; root = path.dirname(root)) {
    const gitDir = gitDirIn(root);
    // A repository of dotfiles does not make every download part of one project.
    if (gitDir && (root === start || !holdsHome(root))) return describeProject(root, gitDir);
    if (gitDir || root === '/') return { id: start, root: start, main: start };
  }
}

/** The project of the working tree `root`, when git uses `gitDir` for it. */
export function describeProject(root: string, gitDir: string): Project {
  const commonDir = commonDirOf(gitDir);
  if (!claims(gitDir, commonDir, root)) return { id: root, root, main: root, gitDir, commonDir };
  return { id: commonDir, root, main: gitDir === commonDir ? root : mainTree(commonDir), gitDir, commonDir };
}

export function holdsHome(folder: string): boolean {
  return isWithin(realPath(homedir()), folder);
}

/** Anyone can point at a repository. Only the repository's own files can say that a working tree is one of its own. */
function claims(gitDir: string, commonDir: string, root: string): boolean {
  if (gitDir === commonDir) return gitDir === root || path.dirname(gitDir) === root || namedTree(gitDir) === root;
  if (path.dirname(gitDir) !== path.join(commonDir, 'worktrees')) return false;
  // The link's last name is not followed: a `.git` that is itself a link to the real one proves nothing.
  const back = textOf(path.join(gitDir, 'gitdir'))?.trimEnd();
  return back !== undefined && locate(gitDir, path.dirname(back)) === root;
}

function mainTree(commonDir: string): string {
  const parent = path.dirname(commonDir);
  return gitDirIn(parent) === commonDir ? parent : (namedTree(commonDir) ?? commonDir);
}

/** The working tree that a submodule's git directory names. */
function namedTree(gitDir: string): string | undefined {
  const tree = lastValue(readOwnConfig(gitDir).settings, 'core.worktree');
  return tree && locate(gitDir, tree);
}
