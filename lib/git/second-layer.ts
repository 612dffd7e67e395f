// The two checks on git that a script runs, where the gate saw only the script's name.
import { tmpdir } from 'node:os';
import path from 'node:path';
import { quote } from 'shell-quote';
import { statOf, textOf } from '../files.ts';
import { isWithin, realPath } from '../paths.ts';
import { isSecretFile, mayHoldToken } from '../secrets/files.ts';
import { hasToken } from '../secrets/find.ts';
import { loadSettings } from '../settings/settings.ts';
import type { Project } from '../trust/project.ts';
import { readOwnConfig } from './config.ts';
import { localRepositories } from './inspect.ts';
import type { Invocation } from './invocation.ts';
import { commonDirOf } from './layout.ts';
import type { Repository } from './repositories.ts';
import type { Request } from './request.ts';
import { runGit } from './run.ts';

/** Commands that run further git commands, which never pass through the `git` on the PATH. */
const CARRIERS = /^(!|subtree|submodule|lfs|for-each-repo)$/;
const PUSHES = /^(push|send-pack|http-push)$/;
const NO_COMMIT = /^0+$/;
const PLAIN_WORD = /^[\w@+=:,./-]+$/;
const OTHER_PARENTS = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'REBASE_HEAD'];

export function isPush({ command, args }: Invocation): boolean {
  if (PUSHES.test(command)) return true;
  const words = args.flatMap((arg) => arg.split(/[\s;&|]+/));
  return CARRIERS.test(command) && words.some((word, at) => PUSHES.test(word) && words[at - 1] !== 'stash');
}

/** The push as a plain `git push` command line, which is what the gate knows how to judge. */
export async function pushCommand({ command, args }: Invocation, updates: string[], cwd: string): Promise<string> {
  const words = args.flatMap((arg) => (PUSHES.test(command) ? arg : arg.split(/\s+/)));
  const given = PUSHES.test(command) ? words : words.slice(words.findIndex((word) => PUSHES.test(word)) + 1);
  // A hook is not told the arguments, so a deletion or a forced update is worked out from the refs.
  const refspecs: string[] = [];
  for (const [, local = '', ref = '', remote = ''] of updates.map((line) => line.split(' ').slice(-4))) {
    const isForward = (): Promise<boolean> =>
      runGit(['merge-base', '--is-ancestor', remote, local], { cwd }).then(
        () => true,
        () => false,
      );
    const sign = NO_COMMIT.test(local) ? ':' : NO_COMMIT.test(remote) || (await isForward()) ? '' : '+';
    refspecs.push(sign + ref.replace(/^refs\/heads\//, ''));
  }
  return ['git', 'push', ...given, ...refspecs].map((word) => (PLAIN_WORD.test(word) ? word : quote([word]))).join(' ');
}

export function isCommit(invocation: Invocation): boolean {
  const { command, args } = invocation;
  return command === 'commit' ? !isRehearsal(invocation) : command === '!' && args.includes('commit');
}

/** Why a commit of what is staged must not be made, if it adds a secret file. */
export async function commitRefusal(request: Request, { gitDir, tree }: Repository): Promise<string | undefined> {
  const { enabled, patterns } = loadSettings().secretWatch;
  // A rebase runs the hook for each commit that it replays, and those exist already.
  if (!enabled || !tree || (request.fromHook && statOf(path.join(gitDir, 'rebase-merge')))) return undefined;
  const env = { GIT_DIR: gitDir, GIT_WORK_TREE: tree, ...(request.indexFile && { GIT_INDEX_FILE: request.indexFile }) };
  const addedSince = async (...commit: string[]): Promise<string[]> => {
    const flags = ['--cached', '--name-only', '-z', '--diff-filter=A', '-M100%', '--ita-visible-in-index'];
    return (await runGit(['diff', ...flags, ...commit, '--'], { cwd: tree, env })).split('\0').filter(Boolean);
  };
  const isSecret = (file: string): boolean =>
    isSecretFile(file, patterns) || (mayHoldToken(file) && hasToken(file, textOf(file) ?? ''));
  let secrets = (await addedSince()).filter((file) => isSecret(path.join(tree, file)));
  for (const parent of OTHER_PARENTS) {
    if (secrets.length === 0 || !statOf(path.join(gitDir, parent))) continue;
    const added = new Set(await addedSince(parent));
    secrets = secrets.filter((file) => added.has(file));
  }
  if (secrets.length === 0) return undefined;
  return `This commit adds a secret file: ${secrets.join(', ')}. Take it out with git rm --cached, and ignore it. If it belongs in the repository, ask the person to commit it.`;
}

/** A throwaway repository, such as a test suite makes: in a temp folder, and no part of the project. */
export function isScratch({ gitDir }: Repository, project: Pick<Project, 'root' | 'commonDir'>): boolean {
  if (isWithin(gitDir, project.root) || (project.commonDir && isWithin(commonDirOf(gitDir), project.commonDir)))
    return false;
  return [tmpdir(), '/tmp'].some((temp) => isWithin(gitDir, realPath(temp)));
}

/** Whether a push can only go from one throwaway repository to another. */
export function staysInScratch(
  { command, args, settings: given }: Invocation,
  from: Repository,
  project: Project,
): boolean {
  const { settings } = readOwnConfig(from.gitDir);
  const redirected =
    [...settings, ...given].some(({ key }) => key.startsWith('url.')) ||
    given.some(({ key }) => /^(remote|branch)\./.test(key));
  if (
    command !== 'push' ||
    redirected ||
    !isScratch(from, project) ||
    args.some((arg) => /^(--repo|-o$|--push-option$)/.test(arg))
  )
    return false;
  const target = args.find((arg) => !arg.startsWith('-'));
  const urls = settings.filter(({ key }) => /^remote\..*\.(push)?url$/s.test(key));
  const named = target === undefined || urls.some(({ key }) => key === `remote.${target}.url`);
  const destinations = named ? urls.map(({ value = '' }) => value) : [target];
  return (
    destinations.length > 0 &&
    destinations.every((url) => {
      const remotes = localRepositories(url, from.tree ?? from.gitDir);
      return remotes.length > 0 && remotes.every((remote) => isScratch(remote, project));
    })
  );
}

/** A dry run, or a call for help. After another option the word may be that option's value, and does not count. */
export function isRehearsal({ command, args }: Invocation): boolean {
  const flags = { push: ['--dry-run', '-n', '-h', '--help'], commit: ['--dry-run', '-h', '--help'] }[command];
  if (!Array.isArray(flags) || args.some((arg) => arg === '--' || arg.startsWith('--no-d'))) return false;
  return args.some((arg, at) => flags.includes(arg) && /^([^-]|-[afquv]$|$)/.test(args[at - 1] ?? ''));
}
