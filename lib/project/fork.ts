// Neither git nor gh records that a checkout is a fork's pull request, so this reads the traces that they leave.
import fs from 'node:fs';
import path from 'node:path';
import { textOf } from '../files.ts';
import { runGit } from '../git/run.ts';
import type { Project } from '../trust/project.ts';
import { PULL_REF, readRemotes, type Remotes } from './remotes.ts';

/** A commit that may have come from a fork, and the trace that says so. */
interface Suspect {
  commit: string;
  trace: string;
  /** The branch that was made from it. */
  founded?: string;
}

type Git = (...args: string[]) => Promise<string[]>;

const MAKES_COMMIT = /^(commit|revert|cherry-pick|rebase.*\((pick|reword|squash|fixup|continue)\))/;

/** Why this working tree counts as made from a fork's pull request, or undefined when it does not. */
export async function forkTrace({ root, gitDir, commonDir }: Project): Promise<string | undefined> {
  if (!gitDir || !commonDir) return undefined;
  const run = async (args: string[], input?: string): Promise<string[]> =>
    (await runGit(args, { cwd: root, input })).split('\n').filter(Boolean);
  const git: Git = (...args) => run(args);
  const [remotes, [branch], refs] = await Promise.all([
    readRemotes(root),
    git('branch', '--show-current'),
    git('for-each-ref', '--format=%(objectname) %(refname)').then((lines) => lines.map(split)),
  ]);
  const tracked = branch && remotes.forkTrackedBy(branch);
  if (tracked) return `its branch ${branch} tracks ${tracked}`;
  if (branch && refs.length === 0) return undefined;

  const fetched = fetchHeads(commonDir);
  const home = [
    ...refs.filter(([, ref]) => remotes.originOf(ref) === 'home').map(([commit]) => commit),
    ...fetched.filter(([, source]) => remotes.isHomeBranch(source)).map(([commit]) => commit),
  ];
  /** The commits that lead to the tips, less those that lead to `known`. */
  const beyond = (tips: string[], known: string[]): Promise<string[]> =>
    run(['rev-list', '--ignore-missing', '--stdin'], [...tips, ...known.map((commit) => `^${commit}`), ''].join('\n'));

  const log = (await git('log', '--walk-reflogs', '--all', '--format=%H %gD %gs', '--')).map(logEntry);
  // Git interleaves the reflogs by time.
  const oldest = new Map(log.map(({ ref }, index) => [ref, index]));
  const suspects: Suspect[] = [
    ...fetched.flatMap(([commit, source]) =>
      remotes.isHomeBranch(source) || source.startsWith('tag ') ? [] : { commit, trace: `was fetched as ${source}` },
    ),
    ...refs.flatMap(([commit, ref]) => {
      const forked = ref.startsWith('refs/heads/') && remotes.forkTrackedBy(ref.slice('refs/heads/'.length));
      if (forked) return { commit, trace: `is on a branch that tracks ${forked}` };
      return remotes.originOf(ref) === 'pull request' ? { commit, trace: `is ${ref}` } : [];
    }),
    ...log.flatMap(({ commit, ref, action }, index) => {
      const founded = oldest.get(ref) === index ? ref.replace(/^refs\/heads\//, '') : undefined;
      return isImport(ref, action, remotes) ? { commit, trace: `came by "${action}"`, founded } : [];
    }),
  ];
  const detachedWorktree = !branch && gitDir !== commonDir;
  if (suspects.length === 0 && !detachedWorktree) return undefined;
  const unmerged = new Set(await beyond(['HEAD'], home));
  if (unmerged.size === 0) return undefined;
  // One's own commit, pushed to one's own fork and fetched back, is no stranger's.
  const madeHere = new Set(log.filter(({ action }) => MAKES_COMMIT.test(action)).map(({ commit }) => commit));
  const held = suspects.find(({ commit }) => unmerged.has(commit) && !madeHere.has(commit));
  if (held) return `its commit ${held.commit.slice(0, 8)} ${held.trace}`;
  // A rebase gives the fork's commits new names, but the branch still remembers how it began.
  const founder = suspects.find(({ founded }) => branch && founded === branch);
  if (founder && (await beyond([founder.commit], home)).length > 0) return `its branch ${branch} ${founder.trace}`;
  if (!detachedWorktree) return undefined;
  // `git worktree add --detach … FETCH_HEAD` leaves no trace, but nothing else starts at a commit that no ref holds.
  const [first] = (await git('log', '--walk-reflogs', '--format=%H', 'HEAD', '--')).slice(-1);
  const named = refs.map(([commit]) => commit);
  if (first && !madeHere.has(first) && unmerged.has(first) && (await beyond([first], named)).length > 0)
    return `it was made from the commit ${first.slice(0, 8)}, which is on no branch`;
  return undefined;
}

/** Whether a reflog entry brought in commits from somewhere other than the project's own branches. */
function isImport(ref: string, action: string, remotes: Remotes): boolean {
  if (/^(branch: Created from|checkout: moving from \S+ to|reset: moving to) FETCH_HEAD$/.test(action)) return true;
  const words = /^(?:fetch|pull)\b(.*?)(?:: |$)/.exec(action)?.[1]?.split(' ');
  if (!words) return false;
  const origin = remotes.originOf(ref);
  return origin ? origin !== 'home' : words.some((word) => PULL_REF.test(word) || remotes.isForeign(word));
}

/** What the latest fetch in each working tree brought: `[commit, "'refs/pull/7/head' of <url>"]`. */
function fetchHeads(commonDir: string): [string, string][] {
  const worktrees = path.join(commonDir, 'worktrees');
  const others = fs.existsSync(worktrees) ? fs.readdirSync(worktrees).map((name) => path.join(worktrees, name)) : [];
  return [commonDir, ...others]
    .map((gitDir) => textOf(path.join(gitDir, 'FETCH_HEAD')) ?? '')
    .flatMap((text) => [...text.matchAll(/^([0-9a-f]{40,})\t[^\t]*\t(.*)$/gm)])
    .map(([, commit = '', source = '']) => [commit, source]);
}

function logEntry(line: string): { commit: string; ref: string; action: string } {
  const [commit, rest] = split(line);
  const [selector, action] = split(rest);
  return { commit, ref: selector.replace(/@\{\d+\}$/, ''), action };
}

function split(line: string): [string, string] {
  const [first = '', ...rest] = line.split(' ');
  return [first, rest.join(' ')];
}
