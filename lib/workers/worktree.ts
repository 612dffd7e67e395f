// A worker's own worktree: <project>.worktrees/<name> beside the project, on the branch tori/<name>.
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import lockfile from 'proper-lockfile';
import { ToriError } from '../errors.ts';
import { runGit } from '../git/run.ts';
import { fileNameFor } from '../journal/list.ts';
import { realPath, statePath, tildify } from '../paths.ts';
import { findProject } from '../trust/project.ts';
import { makeFolder } from '../stored/files.ts';

const LOCK = {
  realpath: false,
  stale: 30_000,
  retries: { retries: 6000, minTimeout: 20, maxTimeout: 100, randomize: true },
};

export interface Worktree {
  branch: string;
  /** Where `folder` is in the new tree. */
  cwd: string;
  /** Takes it back, unless something in it has changed. */
  discard(): Promise<void>;
}

/** Checks out the commit that `folder` is on. Unless `ownCode`, none of the repository's hooks or filters run. */
export async function addWorktree(folder: string, name: string, ownCode: boolean): Promise<Worktree> {
  const project = findProject(folder);
  if (!project.gitDir)
    throw new ToriError(`${tildify(folder)} is not in a git repository, so it can have no worktree.`);
  if (!/^(?!.*(\.\.|\.lock$|\.$))[\p{L}\d][\p{L}\p{M}\d_.-]{0,79}$/u.test(name))
    throw new ToriError(`"${name}" cannot name a worktree. Use letters, digits, dots, dashes and underscores.`, 2);
  const [root, branch] = [path.join(`${project.main}.worktrees`, name), `tori/${name}`];
  const git = (...args: string[]): Promise<string> => runGit(args, { cwd: project.root });
  if (fs.existsSync(root) || (await git('branch', '--list', branch)))
    throw new ToriError(`The worktree ${tildify(root)} or the branch ${branch} exists already. Choose another name.`);
  await git('rev-parse', '--verify', 'HEAD').catch(() => {
    throw new ToriError(`${tildify(project.root)} has no commit yet, so there is nothing to put in a worktree.`);
  });

  const add = ['worktree', 'add', '--quiet', '-b', branch, root, 'HEAD'];
  // git reads the other worktrees' files as it adds one, and fails on those that are half made.
  await oneAtATime(project.id, async () => {
    if (!ownCode) return git(...add);
    const { failed, stderr, shortMessage } = await execa('git', add, {
      cwd: project.root,
      reject: false,
      stdin: 'ignore',
    });
    if (failed) throw new ToriError(`git could not make the worktree: ${stderr || shortMessage}`);
    return '';
  });
  const same = path.join(root, path.relative(project.root, realPath(folder)));
  return {
    branch,
    cwd: fs.existsSync(same) ? same : root,
    discard: () =>
      oneAtATime(project.id, async () => {
        await git('worktree', 'remove', root);
        await git('branch', '-d', branch);
      }).catch(() => {}),
  };
}

async function oneAtATime<Result>(project: string, work: () => Promise<Result>): Promise<Result> {
  makeFolder(statePath('locks'));
  const release = await lockfile.lock(statePath('locks', `worktrees-${fileNameFor(project)}`), LOCK);
  return work().finally(release);
}
