import { runGit } from '../git/run.ts';

/** Where GitHub, Gitea, GitLab and Bitbucket Server publish a pull request, alone or as a refspec's source. */
export const PULL_REF = /(^\+?|refs\/)(pull|merge-requests|pull-requests)\/[\d*]/;

/** A repository's remotes, told apart as the project's own ("home") and anyone else's. */
export interface Remotes {
  /** Whose commits a ref holds. Undefined for a local one. */
  originOf(ref: string): 'home' | 'foreign' | 'pull request' | undefined;
  /** Whether a word of a fetch's command line names a remote or an address that is not the project's own. */
  isForeign(word: string): boolean;
  /** Whether a line of FETCH_HEAD describes a branch of the project's own. */
  isHomeBranch(source: string): boolean;
  /** What `gh pr checkout` makes a fork's branch track: the pull request's ref, or the fork's bare address. */
  forkTrackedBy(branch: string): string | undefined;
}

export async function readRemotes(cwd: string): Promise<Remotes> {
  const config = (await runGit(['config', '--list', '--null'], { cwd })).split('\0').map((entry) => entry.split('\n'));
  const values = (key: string): string[] => config.flatMap(([name, value]) => (name === key && value) || []);
  const names = config.flatMap(([key = '']) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  const chosen = names.filter(
    (name) =>
      ['origin', 'upstream', ...values('remote.pushdefault')].includes(name) ||
      values(`remote.${name}.gh-resolved`).length > 0,
  );
  const home = chosen.length > 0 ? chosen : names.slice(0, 1);
  // FETCH_HEAD holds an address as `url.<base>.insteadOf` has rewritten it.
  const rewritten = await Promise.all(home.map((name) => runGit(['remote', 'get-url', '--', name], { cwd })));
  const addresses = new Set([...home.flatMap((name) => values(`remote.${name}.url`)), ...rewritten].map(plainAddress));
  const pullRefs = names
    .flatMap((name) => values(`remote.${name}.fetch`))
    .filter((refspec) => PULL_REF.test(refspec))
    .flatMap((refspec) => refspec.split(':')[1]?.split('*').slice(0, 1) ?? []);
  const isForeignAddress = (word: string): boolean =>
    /:\/\/|^[^/:]+[@.][^/:]+:.+\/|^\/|^\.\.?\//.test(word) && !addresses.has(plainAddress(word));
  const isUnder = (ref: string, remotes: string[]): boolean =>
    remotes.some((name) => ref.startsWith(`refs/remotes/${name}/`));

  return {
    originOf(ref) {
      const mapped = pullRefs.some(
        (start) => ref.startsWith(start) && /^(\d+(\/\w+)?)?$/.test(ref.slice(start.length)),
      );
      if (mapped || PULL_REF.test(ref) || /^refs\/remotes\/(.+\/)?(pr|pull|mr)\/\d+(\/head|\/merge)?$/.test(ref))
        return 'pull request';
      if (isUnder(ref, home)) return 'home';
      return ref.startsWith('refs/remotes/') ? 'foreign' : undefined;
    },
    isForeign: (word) => (names.includes(word) ? !home.includes(word) : isForeignAddress(word)),
    isHomeBranch: (source) => addresses.has(plainAddress(source.replace(/^branch '.*' of /, ''))),
    forkTrackedBy(branch) {
      const merge = values(`branch.${branch}.merge`).find((ref) => PULL_REF.test(ref));
      const address = ['remote', 'pushremote']
        .flatMap((key) => values(`branch.${branch}.${key}`))
        .find(isForeignAddress);
      return merge ?? (address && plainAddress(address));
    },
  };
}

/** `host/owner/repo`, the same for an https and an ssh address, and free of any password. */
function plainAddress(address: string): string {
  return address
    .trim()
    .replace(/^[a-z+]+:\/\//i, '')
    .replace(/^[^/]*@/, '')
    .replace(/^([^/:]+):\/?/, '$1/')
    .replace(/\/*(\.git)?\/*$/, '')
    .toLowerCase();
}
