// What opening a pull request comes to: a repository, two branches, a commit to push, a title and a body.
import { ToriError } from '../errors.ts';
import type { Opening } from './action.ts';
import { findRepository } from './github.ts';
import { type History, log, readHistory, tipsOf } from './history.ts';
import type { IntentOf } from './intent.ts';
import { planUpdates } from './push.ts';
import { defaultRemote, openRemote, partsOf, type Remote, remoteNames } from './remote.ts';
import type { Workplace } from './workplace.ts';

type Wish = IntentOf<'pull-request-open'>;

export async function planOpening(
  place: Workplace,
  wish: Wish,
): Promise<{ action: Opening; history(): Promise<History> }> {
  const { fill, ...given } = wish;
  if (!fill && (!wish.title || wish.body === undefined))
    throw new ToriError('It would ask for a title or a body. Give --title, and --body or --body-file.');
  const [, fork, branch = await place.branch()] = /^(?:(.+):)?(.+)$/.exec(wish.head ?? '') ?? [];
  if (!branch) throw new ToriError('No branch is checked out. Make one, or name it with --head.');
  const ref = `refs/heads/${branch}`;
  if (!(await place.ask('show-ref', '--verify', ref)))
    throw new ToriError(`There is no branch ${branch} here, and a draft names its exact commit. Check it out first.`);

  const found = await findRepository(place, wish.repository);
  const { repository } = found;
  const base = wish.base ?? (await place.ask('config', '--get', `branch.${branch}.gh-merge-base`)) ?? found.base;
  const remote = fork ? await remoteOf(place, fork) : await openRemote(place, await defaultRemote(place, branch));
  const owner = partsOf(remote.address).owner;
  const isFork = owner !== undefined && owner.toLowerCase() !== repository.split('/')[1]?.toLowerCase();
  if (!isFork && branch === base)
    throw new ToriError(`${base} is the base branch. Put the work on a branch of its own.`);

  const planned = await planUpdates(place, remote, { refspecs: [`${ref}:${ref}`], also: ['--no-follow-tags'] });
  const commit = planned[0]?.commit ?? '';
  const updates = [{ from: ref, commit, to: ref }];
  const baseTip = isFork
    ? await lastFetched(place, repository, base)
    : (await tipsOf(place, remote)).get(`refs/heads/${base}`);
  if (!baseTip || !(await place.hashOf(baseTip)))
    throw new ToriError(`The base branch ${base} of ${repository} is not known here. Check its name, and fetch it.`);
  const walk = [commit, `^${baseTip}`];
  const messages = (await log(place, walk, '--format=%s%n%b', '-z')).split('\0').filter(Boolean);
  if (messages.length === 0) throw new ToriError(`${branch} has no commit that ${base} lacks.`);

  const filled = fromCommits(messages, branch, fill);
  const action: Opening = {
    ...given,
    repository,
    title: wish.title ?? filled.title,
    body: wish.body ?? filled.body,
    base,
    head: isFork ? `${owner}:${branch}` : branch,
    commit,
    push: { kind: 'push', remote: remote.name, address: remote.address, updates, setUpstream: true, pushOptions: [] },
  };
  return { action, history: () => readHistory(place, [walk], []) };
}

/** As `gh pr create --fill`: one commit's own message, or else the branch's name over a list of subjects. */
function fromCommits(messages: string[], branch: string, fill: Wish['fill']): { title: string; body: string } {
  const commits = messages.map((message) => {
    const [title = '', ...rest] = message.split('\n');
    return { title, body: rest.join('\n').trim() };
  });
  if (commits[0] && (commits.length === 1 || fill === 'first')) return commits[0];
  const items = commits.map(({ title, body }) =>
    fill === 'verbose' && body ? `- ${title}\n${body.replace(/^/gm, '  ')}` : `- ${title}`,
  );
  return { title: branch.replace(/[-_]/g, ' '), body: items.join('\n') };
}

async function remoteOf(place: Workplace, owner: string): Promise<Remote> {
  const name = await remoteOwnedBy(place, owner, '--push');
  if (!name) throw new ToriError(`No remote here leads to a repository of ${owner}.`);
  return openRemote(place, name);
}

async function lastFetched(place: Workplace, repository: string, branch: string): Promise<string | undefined> {
  const name = await remoteOwnedBy(place, repository.split('/')[1] ?? '');
  return name && `refs/remotes/${name}/${branch}`;
}

async function remoteOwnedBy(place: Workplace, owner: string, ...flags: string[]): Promise<string | undefined> {
  for (const name of await remoteNames(place)) {
    const address = (await place.ask('remote', 'get-url', ...flags, '--', name)) ?? '';
    if (partsOf(address).owner?.toLowerCase() === owner.toLowerCase()) return name;
  }
  return undefined;
}
