// The parts of a project's repositories that say what git runs. A commit needs none of them to change.
import path from 'node:path';
import type { Environment } from '../agents/adapter.ts';
import { namesIn, statOf } from '../files.ts';
import { readOwnConfig } from '../git/config.ts';
import { commonDirOf } from '../git/layout.ts';
import { personalConfig } from '../git/personal.ts';
import { type Repository, withNested } from '../git/repositories.ts';
import { expandHome } from '../paths.ts';
import type { Project } from '../trust/project.ts';

/** Whether they exist or not. */
export function gitPlaces({ gitDir, commonDir, root }: Project, env: Environment): string[] {
  if (!gitDir || !commonDir) return [];
  const personal = personalConfig(env);
  const placesOf = ({ gitDir: own, tree }: Repository): string[] => {
    const { files, settings } = readOwnConfig(own);
    const hooksPaths = [...personal(own), ...settings].filter(({ key, value }) => key === 'core.hookspath' && value);
    return [
      ...files,
      path.join(commonDirOf(own), 'hooks'),
      path.join(commonDirOf(own), 'config.worktree'),
      ...['commondir', 'gitdir'].map((name) => path.join(own, name)),
      path.join(commonDirOf(own), 'commondir'),
      ...(tree && statOf(path.join(tree, '.git'))?.isFile() ? [path.join(tree, '.git')] : []),
      // husky's stubs in .husky/_ run the scripts beside that folder.
      ...hooksPaths.map(({ value = '' }) => path.resolve(tree ?? own, expandHome(value).replace(/\/_\/?$/, ''))),
    ].filter((place) => place !== tree);
  };
  const worktrees = path.join(commonDir, 'worktrees');
  const others = namesIn(worktrees).map((name) => path.join(worktrees, name));
  return [...withNested([{ gitDir, tree: root }]).flatMap(placesOf), ...others.filter((other) => other !== gitDir)];
}
