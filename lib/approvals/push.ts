// Works out what a push would change, and makes exactly that change.
import fs from 'node:fs';
import path from 'node:path';
import { ToriError } from '../errors.ts';
import { commonDirOf } from '../git/layout.ts';
import { type Push, type RefUpdate, shortHash, shortRef } from './action.ts';
import type { IntentOf } from './intent.ts';
import { openRemote, type Remote } from './remote.ts';
import { failure, SEND_MS, type Workplace } from './workplace.ts';

export const NO_FORCE =
  'A push that replaces or deletes something on the remote gets no draft. Push new commits or a new branch, or leave it to the person.';
const PLAIN_PUSH = ['push', '--porcelain', '--no-verify', '--recurse-submodules=no'];

/** Git itself is asked, in a dry run, since much of its config bears on the answer. */
export async function planUpdates(
  place: Workplace,
  remote: Remote,
  { refspecs = [], also = [] }: Pick<IntentOf<'push'>, 'refspecs' | 'also'>,
): Promise<(RefUpdate & { needed: boolean })[]> {
  if (refspecs.some((refspec) => /^(\+|:.)/.test(refspec))) throw new ToriError(NO_FORCE);
  const ran = await place.run('git', [...PLAIN_PUSH, '--dry-run', ...also, '--', remote.name, ...refspecs]);
  const updates = [];
  for (const [, flag, from = '', to = '', why] of ran.stdout.matchAll(/^(.)\t(.*):([^:\t]+)\t(.*)$/gm)) {
    if (flag === '+' || flag === '-') throw new ToriError(NO_FORCE);
    if (flag === '!')
      throw new ToriError(`${shortRef(to)} on ${remote.name} has moved: ${why}. Fetch it, and build on what is there.`);
    // `HEAD` may name another branch by the time of the push, and `git push` and `git push origin HEAD` are one draft.
    const full = await place.ask('rev-parse', '--verify', '--symbolic-full-name', '--end-of-options', from);
    const commit = await place.hashOf(from);
    if (!commit || !(await place.hashOf(`${commit}^{commit}`))) throw new ToriError(`${from} is not a commit.`);
    updates.push({ from: full?.startsWith('refs/') ? full : commit, commit, to, needed: flag !== '=' });
  }
  if (!ran.ok) throw failure('git', ran);
  return updates;
}

/** Refuses a push whose branch or remote is no longer what was approved, and else gives the way to make it. */
export async function readyPush(place: Workplace, push: Push): Promise<() => Promise<string>> {
  const remote = await openRemote(place, push.remote);
  if (remote.address !== push.address) throw new ToriError(`${push.remote} no longer leads to ${push.address}.`);
  for (const { from, commit } of push.updates) {
    if ((await place.hashOf(from)) !== commit)
      throw new ToriError(`${shortRef(from)} has moved from ${shortHash(commit)}, the commit that was approved.`);
  }
  return async () => {
    const { updates, pushOptions } = push;
    // Large files go up in a pre-push hook, and no hook runs here.
    if (place.gitDir && fs.existsSync(path.join(commonDirOf(place.gitDir), 'lfs/objects')))
      await place.git(['lfs', 'push', remote.name, ...updates.map(({ commit }) => commit)], { timeout: SEND_MS });
    const options = pushOptions.map((option) => `--push-option=${option}`);
    const refspecs = updates.map(({ commit, to }) => `${commit}:${to}`);
    const settings = [...remote.settings, { key: 'push.pushoption', value: '' }];
    await place.git([...PLAIN_PUSH, '--no-follow-tags', ...options, '--', remote.pinned, ...refspecs], {
      settings,
      timeout: SEND_MS,
    });
    if (push.setUpstream) await track(place, push);
    return `Pushed ${updates.map(({ to, commit }) => `${shortRef(to)} at ${shortHash(commit)}`).join(', ')}.`;
  };
}

async function track(place: Workplace, { remote, updates }: Push): Promise<void> {
  for (const { from, to } of updates) {
    if (![from, to].every((ref) => ref.startsWith('refs/heads/'))) continue;
    await place.ask('config', `branch.${shortRef(from)}.remote`, remote);
    await place.ask('config', `branch.${shortRef(from)}.merge`, to);
  }
}
