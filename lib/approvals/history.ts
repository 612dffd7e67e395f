// The commits that a draft would send. Each is shown with its own patch, since all of them leave, not only their sum.
import type { RefUpdate } from './action.ts';
import type { Remote } from './remote.ts';
import type { Workplace } from './workplace.ts';

const WALK = ['log', '--reverse', '--no-show-signature', '--no-notes', '--no-color', '--ignore-missing', '--stdin'];
/** No setting of the repository may leave a change out. */
const PATCH =
  '--root --cc --no-ext-diff --no-textconv --no-relative --no-renames --ignore-submodules=none --submodule=short'.split(
    ' ',
  );

const SUM = ['--stat=100', '--no-color', '--no-relative', '--no-textconv', '--ignore-submodules=none'];

export interface History {
  diff: string;
  /** The messages of its commits and tags. */
  messages: string;
  added: string[];
}

/** Each of the remote's refs, as something that can be left out of a walk. */
export async function tipsOf(place: Workplace, remote: Remote): Promise<Map<string, string>> {
  const listing = await place.git(['ls-remote', '--heads', '--tags', '--refs', remote.pinned], remote);
  const tips = [...listing.matchAll(/^(\w+)\t(.+)$/gm)];
  const input = tips.map(([, hash]) => `${hash}\n`).join('');
  const found = (await place.git(['cat-file', '--batch-check'], { input })).split('\n');
  // For a tip that has not been fetched, where it last was is the best that is known here.
  const lastSeen = (ref: string): string => ref.replace(/^refs\/heads\//, () => `refs/remotes/${remote.name}/`);
  return new Map(
    tips.flatMap(([, hash = '', ref = ''], at) => {
      if (!found[at]?.endsWith(' missing')) return [[ref, hash]];
      return ref.startsWith('refs/heads/') ? [[ref, lastSeen(ref)]] : [];
    }),
  );
}

/** What each branch gains. For a new one, what the remote does not have yet. */
export function walksFor(updates: RefUpdate[], tips: Map<string, string>): string[][] {
  const fresh = updates.filter(({ to }) => !tips.has(to)).map(({ commit }) => commit);
  return [
    ...updates.flatMap(({ commit, to }) => (tips.has(to) ? [[commit, `^${tips.get(to)}`]] : [])),
    ...(fresh.length > 0 ? [[...fresh, ...[...tips.values()].map((tip) => `^${tip}`)]] : []),
  ];
}

export async function readHistory(place: Workplace, walks: string[][], updates: RefUpdate[]): Promise<History> {
  const logs = async (...args: string[]): Promise<string[]> => {
    const texts = [];
    for (const walk of walks) texts.push(await log(place, walk, ...args));
    return texts;
  };
  const tags = [];
  for (const { commit } of updates) tags.push((await place.ask('cat-file', 'tag', commit)) ?? '');
  // A merge can undo the other side's work with no line in its own patch. In the sum, that shows.
  const sums = [];
  for (const [commit, tip] of walks.filter((walk) => walk.length === 2 && walk[1]?.startsWith('^')))
    sums.push((await place.ask('diff', ...SUM, `${tip?.slice(1)}...${commit}`, '--')) ?? '');
  const [patches, messages, names] = await Promise.all([
    logs(...PATCH, '--patch', '--format=medium'),
    logs('--format=%B'),
    logs(...PATCH, '--name-only', '--diff-filter=A', '--format=', '-z'),
  ]);
  return {
    diff: [...sums, ...tags, ...patches].filter(Boolean).join('\n\n'),
    messages: [...tags, ...messages].join('\n'),
    added: names.flatMap((text) => text.split('\0')).filter(Boolean),
  };
}

/** It runs in the git folder, out of reach of a `.gitattributes` that would pass text off as binary. */
export function log(place: Workplace, walk: string[], ...args: string[]): Promise<string> {
  return place.git([`--git-dir=${place.gitDir}`, '--work-tree=.', ...WALK, ...args], {
    input: `${walk.join('\n')}\n`,
    cwd: place.gitDir,
  });
}
