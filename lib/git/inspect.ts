// What one repository would run, and which of it no override can stop.
import path from 'node:path';
import { unescape } from 'node:querystring';
import { namesIn, readRegular, textOf } from '../files.ts';
import { expandHome, isWithin, realPath } from '../paths.ts';
import { describeProject } from '../trust/project.ts';
import { isTrusted } from '../trust/store.ts';
import type { Setting } from './config-syntax.ts';
import { type OwnConfig, readOwnConfig, UNCERTAIN_PATH } from './config.ts';
import { commonDirOf, hooksIn, locate } from './layout.ts';
import { programIn } from './programs.ts';
import { repositoryAt, type Repository } from './repositories.ts';

const DESTINATION = /^(remote\.(.*\.(push)?url|pushdefault)|branch\..*\.(push)?remote)$/s;

export function isTrustedRepository({ gitDir, tree }: Repository): boolean {
  if (tree) return isTrusted(describeProject(tree, gitDir));
  const id = commonDirOf(gitDir);
  const bare = { id, root: id, main: id, gitDir };
  // `tori trust` in a bare repository records it as a plain folder.
  return isTrusted({ ...bare, commonDir: id }) || isTrusted(bare);
}

/** Why git may not run in the repository at all, if there is a reason. */
export function obstacleIn(repository: Repository, config: OwnConfig): string | undefined {
  const [unread] = config.unread;
  if (unread) return `${unread.file} ${unread.problem}`;
  const moved = movedTree(repository, config);
  return moved && `its config moves the working tree to ${moved.value}`;
}

/** A `core.worktree` that leads out of the folder. In a linked worktree git ignores the shared one. */
export function movedTree({ gitDir, tree }: Repository, { settings }: OwnConfig): OwnConfig['settings'][0] | undefined {
  const shared = path.join(commonDirOf(gitDir), 'config');
  return settings.find(
    ({ key, value = '', file }) =>
      key === 'core.worktree' &&
      tree &&
      (file !== shared || path.dirname(shared) === gitDir) &&
      !isWithin(locate(gitDir, value), tree),
  );
}

/** A program that a paused rebase or cherry-pick would run when it goes on. */
export function pausedProgram(
  gitDir: string,
  mayRead: (realFile: string) => boolean = () => true,
): { file: string; runs: string } | undefined {
  const patterns = {
    'rebase-merge/git-rebase-todo': /^[ \t]*(?:x|exec)[ \t]+(.*)/m,
    'rebase-merge/strategy': /^(.*\/.*)/,
    'sequencer/opts': /^(.*\/.*)/m,
  };
  for (const [name, pattern] of Object.entries(patterns)) {
    const file = path.join(gitDir, name);
    if (!mayRead(realPath(file))) return { file, runs: 'whatever a file outside the folder says' };
    const runs = readRegular(file).problem ?? pattern.exec(textOf(file) ?? '')?.[1];
    if (runs !== undefined) return { file, runs };
  }
  return undefined;
}

/** Git drops tori's overrides on the far side of a local remote, so a remote that runs anything must not be reached. */
export function hasRiskyRemote({ gitDir, tree = gitDir }: Repository, settings: Setting[]): boolean {
  const rewrites = settings.some(({ key }) => /^url\.(?!(https?|ssh):|[\w.@-]+:(?!\/)).*insteadof$/s.test(key));
  const legacy = ['remotes', 'branches'].some((name) => namesIn(path.join(commonDirOf(gitDir), name)).length > 0);
  const urls = settings.flatMap(({ key, value }) => (value && DESTINATION.test(key) ? value : []));
  const keys = new Set(settings.flatMap(({ key, value }) => (value ? key : [])));
  const unnamed = [...new Set(['origin', ...urls])].filter((url) => !keys.has(`remote.${url}.url`));
  return (
    rewrites || legacy || unnamed.some((url) => UNCERTAIN_PATH.test(url) || (url !== '.' && leadsToPrograms(url, tree)))
  );
}

/** Whether a remote's address is an untrusted repository on this machine that has hooks or programs of its own. */
export function leadsToPrograms(url: string, from: string): boolean {
  return localRepositories(url, from).some((remote) => {
    if (isTrustedRepository(remote)) return false;
    const { settings, unread } = readOwnConfig(remote.gitDir);
    const hooks = hooksIn(path.join(commonDirOf(remote.gitDir), 'hooks'));
    return (
      unread.length + hooks.length > 0 || settings.some((each) => each.key === 'core.hookspath' || programIn(each))
    );
  });
}

/** The repositories on this machine that git may take an address for. */
export function localRepositories(url: string, from: string): Repository[] {
  const file = url.startsWith('file://') ? unescape(url.replace(/^file:\/\/[^/]*/, '')) : url;
  if (/^[^/]*:/.test(file)) return [];
  const named = expandHome(file).replace(/(?<=[^/])\/+$/, '');
  return [named, `${named}.git`].flatMap((each) => {
    const folder = locate(from, each);
    const pointer = textOf(folder)?.match(/^gitdir: (.*)/)?.[1];
    return repositoryAt(pointer ? locate(path.dirname(folder), pointer) : folder) ?? [];
  });
}
