import path from 'node:path';
import { textOf } from '../files.ts';
import { readOwnConfig } from '../git/config.ts';
import { movedTree, pausedProgram } from '../git/inspect.ts';
import { commonDirOf, hooksIn, locate } from '../git/layout.ts';
import { programIn } from '../git/programs.ts';
import { type Repository, withNested } from '../git/repositories.ts';
import { expandHome, isWithin, projectRelative, realPath, tildify } from '../paths.ts';
import { gistOf } from './finders.ts';
import type { Finding } from './finding.ts';
import type { Project } from './project.ts';

type Found = Omit<Finding, 'by'>;
type IsOwn = (file: string) => boolean;

/** What git would run in the project's repository, in those `found` inside it, and in their submodules. */
export function scanGit(project: Project, found: Repository[]): Finding[] {
  // A linked worktree's repository is its own, although it lies elsewhere.
  const isOwn: IsOwn = (file) => isWithin(file, project.root) || isWithin(file, project.id);
  const top = project.gitDir ? [{ gitDir: project.gitDir, tree: project.root }] : [];
  return withNested([...top, ...found], isOwn)
    .flatMap((repository) => scanRepository(repository, isOwn))
    .map(({ file, ...rest }) => ({ by: 'git', file: tildify(projectRelative(file, project.root)), ...rest }));
}

function scanRepository(repository: Repository, isOwn: IsOwn): Found[] {
  const { gitDir, tree } = repository;
  const outside = [gitDir, commonDirOf(gitDir)].find((folder) => !isOwn(folder));
  if (outside) {
    const file = tree ? path.join(tree, '.git') : gitDir;
    return [{ file, what: `leads to a repository outside the folder (${tildify(outside)}), which was not read` }];
  }
  const config = readOwnConfig(gitDir, isOwn);
  const moved = movedTree(repository, config);
  const paused = pausedProgram(gitDir, isOwn);
  const hookFolders = config.settings.filter(({ key, value }) => key === 'core.hookspath' && value !== '/dev/null');
  return [
    ...scanHooks(path.join(commonDirOf(gitDir), 'hooks'), isOwn),
    ...hookFolders.flatMap(({ file, value = '' }) => {
      const folder = locate(tree ?? gitDir, expandHome(value));
      return [{ file, what: 'hooks folder', runs: value }, ...(isOwn(folder) ? scanHooks(folder, isOwn) : [])];
    }),
    ...config.settings.flatMap((setting) => {
      const rule = programIn(setting)?.rule;
      if (!rule) return [];
      return {
        file: setting.file,
        what: `${rule.what} (${setting.key})`,
        runs: setting.value,
      };
    }),
    ...config.unread.map(({ file, problem }) => ({ file, what: `${problem}, so it was not read` })),
    ...(moved ? [{ file: moved.file, what: `moves the working tree to ${moved.value}` }] : []),
    ...(paused ? [{ ...paused, what: 'step of a paused rebase' }] : []),
  ];
}

function scanHooks(folder: string, isOwn: IsOwn): Found[] {
  if (!isOwn(realPath(folder))) return [{ file: folder, what: 'links out of the folder, so it was not read' }];
  return hooksIn(folder).map((name) => {
    const file = path.join(folder, name);
    return { file, what: `${name} hook`, runs: isOwn(realPath(file)) ? gistOf(textOf(file)) : undefined };
  });
}
