// What tori asks of GitHub, always through the person's own gh.
import { ToriError } from '../errors.ts';
import { type Pull, shortHash } from './action.ts';
import { partsOf } from './remote.ts';
import type { Workplace } from './workplace.ts';

const NODE = 'query($id: ID!) { node(id: $id) { ... on Repository { url } ... on PullRequest { url } } }';

export async function findRepository(
  place: Workplace,
  named = process.env.GH_REPO,
): Promise<{ repository: string; base: string }> {
  await requireKnownHost(place, named);
  const asked = ['repo', 'view', ...(named ? [named] : []), '--json', 'url,defaultBranchRef'];
  const { url, defaultBranchRef } = JSON.parse(await place.gh(asked));
  return { repository: repositoryIn(url), base: defaultBranchRef.name };
}

/** An open pull request as it is now. With `commit`, it is refused if its head is any other. */
export async function findPull(
  place: Workplace,
  { repository, pull, commit }: { repository?: string; pull?: string; commit?: string },
  timeout?: number,
): Promise<Pull & { title: string }> {
  await requireKnownHost(place, repository);
  if (pull?.includes('://')) await requireKnownHost(place, pull);
  const selector = pull ?? (repository && (await place.branch()));
  const named = [...(repository ? [`--repo=${repository}`] : []), ...(selector ? ['--', selector] : [])];
  const fields = 'number,url,title,state,baseRefName,headRefName,headRefOid';
  const found = JSON.parse(await place.gh(['pr', 'view', '--json', fields, ...named], { timeout }));
  const { number, title, state, baseRefName: base, headRefName: head, headRefOid } = found;
  if (state !== 'OPEN') throw new ToriError(`Pull request #${number} is already ${state.toLowerCase()}.`);
  if (commit && !headRefOid.startsWith(commit)) {
    throw new ToriError(
      `Pull request #${number} has moved from ${shortHash(commit)} to ${shortHash(headRefOid)}. Read it again.`,
    );
  }
  return { repository: repositoryIn(found.url), number, base, head, commit: headRefOid, title };
}

/** Asked for by the commit, so that it cannot be the diff of a later head. */
export function diffOfPull(place: Workplace, { repository, base, commit }: Pull): Promise<string> {
  const route = routeTo(repository, `compare/${encodeURIComponent(base)}...${commit}`);
  return place.gh(['api', ...route, '--header', 'Accept: application/vnd.github.diff']);
}

/** The address of the repository or the pull request that has this GraphQL id. */
export async function addressOfNode(place: Workplace, id: string, host: string | undefined): Promise<string> {
  if (host) await requireKnownHost(place, `${host}/-/-`);
  const asked = ['api', 'graphql', ...(host ? [`--hostname=${host}`] : []), '-f', `query=${NODE}`, '-f', `id=${id}`];
  const url = JSON.parse(await place.gh(asked)).data?.node?.url;
  if (!url) throw new ToriError(`${id} is not the id of a repository or a pull request.`);
  return url;
}

/** The arguments by which `gh api` reaches something under a repository. */
export function routeTo(repository: string, rest: string): string[] {
  const [host, owner, name] = repository.split('/');
  return [`repos/${owner}/${name}/${rest}`, `--hostname=${host}`];
}

function repositoryIn(url: string): string {
  const { host, pathname } = new URL(url);
  return [host, ...pathname.split('/').slice(1, 3)].join('/');
}

/** The lookup comes before any approval and carries the person's login, so the agent may not choose its host. */
async function requireKnownHost(place: Workplace, named: string | undefined): Promise<void> {
  if (!named || /^[\w.-]+(\/[\w.-]+)?$/.test(named)) return;
  const host = /^(?:https:\/\/)?([\w.-]+)\/[\w.-]+\/[\w./#-]+$/.exec(named)?.[1]?.toLowerCase();
  if (!host) throw new ToriError('Name the repository as owner/name, and the pull request by its number.');
  const addresses = (await place.ask('remote', '--verbose'))?.split(/\s/) ?? [];
  if (!['github.com', process.env.GH_HOST, ...addresses.map((address) => partsOf(address).host)].includes(host))
    throw new ToriError(`${host} is not the host of any of this repository's remotes. Leave it to the person.`);
}
