import path from 'node:path';
import { LIMITS } from '../limits.ts';
import type { Line } from '../scope.ts';

export const GLOB_CHARACTER = /[*?[]/;

/** The existing paths that an absolute pattern matches. Undefined when too many entries would have to be read. */
export function expandGlob(pattern: string, line: Line): string[] | undefined {
  const { files } = line.world;
  let left: number = LIMITS.entries;
  let found = ['/'];
  for (const segment of pattern.split('/').filter(Boolean)) {
    if (segment === '**') return undefined;
    if (!GLOB_CHARACTER.test(segment)) {
      found = found.map((folder) => path.join(folder, segment)).filter((file) => files.kind(file));
      continue;
    }
    const next: string[] = [];
    for (const folder of found) {
      const names = files.list(folder);
      left -= names.length + 1;
      if (left < 0) return undefined;
      line.spend('work', 1 + names.length / 10);
      const visible =
        segment.startsWith('.') || line.globsHidden ? names : names.filter((name) => !name.startsWith('.'));
      // A variable's quoted text may only look like a pattern, as `[id].tsx` does.
      for (const name of visible)
        if (name === segment || matchesName(segment, name)) next.push(path.join(folder, name));
    }
    found = next;
  }
  return found;
}

/** Whether a name matches a pattern with `*`, `?` and `[…]`. It never backtracks further than the last star. */
export function matchesName(pattern: string, name: string): boolean {
  const tokens = pattern.match(/\[[!^]?\]?(?:\[:\w+:\]|[^\]]){0,64}\]|./gs) ?? [];
  let [at, index, star, resume] = [0, 0, -1, 0];
  while (index < name.length) {
    const token = tokens[at];
    if (token === '*') [star, resume] = [at++, index];
    else if (token !== undefined && matchesCharacter(token, name.charAt(index))) [at, index] = [at + 1, index + 1];
    else if (star < 0) return false;
    else [at, index] = [star + 1, ++resume];
  }
  return tokens.slice(at).every((token) => token === '*');
}

function matchesCharacter(token: string, character: string): boolean {
  if (token.length === 1) return token === '?' || token === character;
  if (token.includes('[:')) return true;
  const negated = /^\[[!^]/.test(token);
  const ranges = token.slice(negated ? 2 : 1, -1).match(/.-.|./gs) ?? [];
  return negated !== ranges.some((range) => range.charAt(0) <= character && character <= range.slice(-1));
}
