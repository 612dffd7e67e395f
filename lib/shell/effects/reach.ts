import path from 'node:path';
import { isWithin } from '../../paths.ts';
import { isRebuiltName } from '../../snapshots/rebuilt.ts';
import type { Invocation } from '../invocation.ts';
import { LIMITS } from '../limits.ts';
import type { Line } from '../scope.ts';
import { expandGlob, GLOB_CHARACTER, matchesName } from '../syntax/glob.ts';
import type { Value } from '../value.ts';
import type { Change } from './damage.ts';
import { landmarks, realPlace, zoneOf } from './places.ts';

/** How far a change goes: to a place itself, or to all or some of what is under it. */
export interface Reach {
  /** Absolute, with links followed. */
  place: string;
  /** The same before links were followed. */
  spelled?: string;
  extent: 'itself' | 'all' | 'some';
  /** It leaves each repository's own data alone. */
  sparesGit?: boolean;
}

/** The places that a change to a word reaches. Undefined when they cannot be known. */
export function findReach(run: Invocation, target: Value, change: Change): Reach[] | undefined {
  const { cwd, stayed } = run.scope;
  const reaches = reachFrom(cwd, target, change, run.line);
  if (!reaches || stayed === undefined || target.text.startsWith('/')) return reaches;
  const otherwise = reachFrom(stayed, target, change, run.line) ?? [];
  return [...reaches, ...otherwise.filter(({ place }) => run.line.world.files.kind(place))];
}

function reachFrom(cwd: string | undefined, target: Value, change: Change, line: Line): Reach[] | undefined {
  const { text, gap, listed } = target;
  if (text.length > LIMITS.path || (cwd === undefined && !text.startsWith('/'))) return undefined;
  // Not normalised, because `link/..` is the parent of what the link points to.
  const from = (word: string): string => (word.startsWith('/') ? word : `${cwd}/${word}`);
  if (gap === undefined) return target.glob ? matched(from(text), change, line) : [itself(from(text), change, line)];

  const known = text.slice(0, gap);
  if ((gap === 0 && !target.plain) || /(^|\/)\.\.(\/|$)/.test(text.slice(gap))) return undefined;
  const start = from(known.slice(0, known.lastIndexOf('/') + 1));
  if (target.glob && GLOB_CHARACTER.test(start)) return matched(start, change, line);
  const place = realPlace(start, line);
  if (listed === 'work') return [{ place, extent: 'some', sparesGit: change === 'remove' }];
  if (listed === 'some') return listedUnder(place, target.names, change, line);
  if (listed === 'all') return [{ place, extent: 'all' }];
  // A variable may be empty, which leaves the whole folder.
  const certain = text.slice(gap).replace(/\$\w+|\$\{[^}]*\}|\$\(.*\)|`.*`|…|\.git\b/g, '');
  const mayBeWhole = known.endsWith('/') && !/\w/.test(certain) && !target.plain && change.endsWith('-tree');
  return [{ place, extent: mayBeWhole ? 'all' : 'some' }];
}

function itself(file: string, change: Change, line: Line): Reach {
  const actsOnLink = /^(remove|move)/.test(change) && !/\/\.{0,2}$/.test(file);
  return { place: realPlace(file, line, !actsOnLink), spelled: path.resolve(file), extent: 'itself' };
}

function matched(pattern: string, change: Change, line: Line): Reach[] {
  const first = pattern.search(GLOB_CHARACTER);
  if (first < 0) return [itself(pattern, change, line)];
  const cut = pattern.lastIndexOf('/', first) + 1;
  const folder = realPlace(pattern.slice(0, cut), line);
  const rest = pattern.slice(cut);
  const isOurs = zoneOf(folder, line) === 'project' && folder !== landmarks(line).home;
  if (!isOurs && /^\.?\*+\/?$|^\.\[/.test(rest) && change !== 'edit') return [{ place: folder, extent: 'all' }];
  const matches = expandGlob(path.join(folder, rest), line);
  if (!matches) return [{ place: folder, extent: 'some' }];
  const slash = pattern.endsWith('/') ? '/' : '';
  return (matches.length > 0 ? matches : [path.join(folder, rest)]).map((file) => itself(file + slash, change, line));
}

/** Finds the files themselves where that is cheap, so that an unrelated large file does not make the gate ask. */
function listedUnder(place: string, names: string[] | undefined, change: Change, line: Line): Reach[] {
  const whole: Reach[] = [{ place, extent: 'some' }];
  if (!names || !isWithin(place, landmarks(line).project)) return whole;
  const isNamed = (name: string): boolean => names.some((pattern) => matchesName(pattern, name));
  const { found, isComplete } = searchTree(place, line, isNamed);
  const gitData = ['HEAD', 'index', 'pack-0.pack', 'pack-0.idx'].some(isNamed) ? [path.join(place, '.git')] : [];
  const files = [...found, ...gitData.filter((file) => line.world.files.kind(file))];
  const reaches = files.map((file) => itself(file, change, line));
  if (!isComplete) return [...reaches, ...whole];
  return reaches.length > 0 ? reaches : [itself(path.join(place, names[0] ?? ''), change, line)];
}

/** The paths under a folder whose base name is wanted, nearest first, as far as the limit on entries allows. */
export function searchTree(
  root: string,
  line: Line,
  isWanted: (name: string) => boolean,
): { found: string[]; isComplete: boolean } {
  const { files } = line.world;
  const found: string[] = [];
  const folders = isRebuiltName(path.basename(root)) ? [] : [root];
  let left: number = LIMITS.entries;
  for (const folder of folders) {
    const names = files.list(folder);
    left -= names.length;
    if (left < 0) return { found, isComplete: false };
    line.spend('work', names.length / 2);
    for (const name of names) {
      const file = path.join(folder, name);
      if (isWanted(name)) found.push(file);
      else if (name !== '.git' && !isRebuiltName(name) && files.kind(file) === 'folder') folders.push(file);
    }
  }
  return { found, isComplete: folders.length > 0 };
}
