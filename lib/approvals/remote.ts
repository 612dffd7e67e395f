// A git remote, fixed to the address that it had when it was looked at.
import { ToriError } from '../errors.ts';
import type { Setting } from '../git/config-syntax.ts';
import { randomToken } from '../token.ts';
import type { Workplace } from './workplace.ts';

export interface Remote {
  name: string;
  /** Without any password. */
  address: string;
  /** With `settings`, a remote of this name leads to that address, whatever the config says by then. */
  pinned: string;
  settings: Setting[];
}

export async function remoteNames(place: Workplace): Promise<string[]> {
  return (await place.ask('remote'))?.split('\n').filter(Boolean) ?? [];
}

export async function openRemote(place: Workplace, name: string): Promise<Remote> {
  const names = await remoteNames(place);
  if (!names.includes(name)) {
    const choice = names.length > 0 ? `Name one of its remotes: ${names.join(', ')}.` : 'It has none.';
    throw new ToriError(`${withoutLogin(name)} is not a remote of the repository in ${place.folder}. ${choice}`);
  }
  const [url = '', ...more] = (await place.git(['remote', 'get-url', '--push', '--all', '--', name])).split('\n');
  if (more.length > 0) throw new ToriError(`${name} has several addresses, and a draft names one. Tell the person.`);
  const tracked = (await place.ask('config', '--get-all', `remote.${name}.fetch`))?.split('\n') ?? [];
  // The longest rewrite wins, and no config can have one for a name that is made up now.
  const pinned = `tori-${randomToken()}`;
  const settings = [
    { key: `remote.${pinned}.url`, value: pinned },
    { key: `url.${url}.insteadof`, value: pinned },
    { key: `url.${url}.pushinsteadof`, value: pinned },
    ...tracked.map((value) => ({ key: `remote.${pinned}.fetch`, value })),
  ];
  return { name, address: withoutLogin(url), pinned, settings };
}

/** Where `git push` goes from a branch when it is not told. */
export async function defaultRemote(place: Workplace, branch: string | undefined): Promise<string> {
  for (const key of [`branch.${branch}.pushremote`, 'remote.pushdefault', `branch.${branch}.remote`]) {
    const name = await place.ask('config', '--get', key);
    if (name && name !== '.') return name;
  }
  const [only, ...others] = await remoteNames(place);
  return only && others.length === 0 ? only : 'origin';
}

/** The host and the owner in an address such as `git@host:owner/name.git`. A path on this machine has neither. */
export function partsOf(address: string): { host?: string; owner?: string } {
  const [, host, owner] =
    /^(?:[a-z+]+:\/\/)?(?:[^/]*@)?([\w.-]+)(?::\d+\/|:\/?|\/)([^/]+)\/[^/]+\/?$/i.exec(address) ?? [];
  return address.includes(':') ? { host: host?.toLowerCase(), owner } : {};
}

/** Over HTTP the user's name is often the token. */
function withoutLogin(url: string): string {
  return url.replace(/^(https?:\/\/)[^/]*@/i, '$1').replace(/^([a-z+]+:\/\/[^/:]*):[^/]*@/i, '$1@');
}
