// Where git keeps a repository, read from the disk as gitrepository-layout(5) describes it.
import path from 'node:path';
import { isGarbled, isProgram, namesIn, statOf, textOf } from '../files.ts';
import { realPath } from '../paths.ts';

const LONGEST_PATH = 4096;

/** The git directory that `folder/.git` is, links to or names. */
export function gitDirIn(folder: string): string | undefined {
  const entry = path.join(folder, '.git');
  const stats = statOf(entry);
  if (!stats) return undefined;
  const target = stats.isDirectory() ? realPath(entry) : pathIn(entry, 'gitdir: ');
  return target && isGitDir(target) ? target : undefined;
}

/** Whether git might take the folder for a git directory. It says yes to more than git does, never to less. */
export function isGitDir(folder: string): boolean {
  if (!statOf(path.join(folder, 'HEAD'), { follow: false })) return isGarbled(folder) && !statOf(folder);
  const common = commonDirOf(folder);
  return isGarbled(common) || ['objects', 'refs'].every((name) => statOf(path.join(common, name)));
}

/** The directory that holds the objects, the config and the hooks: another one only for a linked worktree. */
export function commonDirOf(gitDir: string): string {
  return pathIn(path.join(gitDir, 'commondir')) ?? gitDir;
}

/** The real path that a one-line file names, relative to the file's folder. */
function pathIn(file: string, prefix: string = ''): string | undefined {
  const text = textOf(file)?.replace(/(?<![\r\n])[\r\n]+$/, '');
  return text?.startsWith(prefix) ? locate(path.dirname(file), text.slice(prefix.length)) : undefined;
}

/** Resolves a path as the kernel does for git: `link/..` is the parent of the link's target, and a NUL ends it. */
export function locate(from: string, written: string): string {
  const [name = ''] = written.slice(0, LONGEST_PATH).split('\0');
  return realPath(path.isAbsolute(name) ? name : `${from}/${name}`);
}

/** The hooks in a folder that git would run. */
export function hooksIn(folder: string): string[] {
  return namesIn(folder).filter((name) => !name.includes('.') && isProgram(path.join(folder, name)));
}
