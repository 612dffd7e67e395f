// From words to paths.
import path from 'node:path';
import { isWithin } from '../../paths.ts';
import type { Step, Surroundings } from '../facts.ts';
import type { Invocation } from '../invocation.ts';
import { LIMITS } from '../limits.ts';
import type { Line } from '../scope.ts';
import { expandGlob } from '../syntax/glob.ts';
import type { Value } from '../value.ts';

/** A Mac gives each user a temp folder of this shape, whatever TMPDIR says. */
const MAC_TEMP = /^(\/private)?\/var\/folders\/[^/]+\/[^/]+\/T\/./;

export function absolute(text: string, cwd: string | undefined): string | undefined {
  if (cwd === undefined && !text.startsWith('/')) return undefined;
  const joined = text.startsWith('/') ? text : `${cwd}/${text}`;
  return /\/\.{0,2}(\/|$)/.test(joined) ? path.resolve(joined) : joined;
}

/** The paths that a word could name: itself, what follows `=`, `@` or `rev:`, and what it matches as a glob. */
export function mentionedPaths(word: Value, { scope, line }: Invocation): Step['named'] {
  const { text } = word;
  if (!text || text.length > LIMITS.path || text.includes('\n') || scope.elsewhere) return [];
  // A search path is no file, though it may start with a folder of tori's.
  if (text.includes(':') && line.world.env.PATH?.includes(':') && text.includes(line.world.env.PATH)) return [];
  if (word.listed)
    return named(
      (word.names ?? []).map((name) => text.slice(0, word.gap) + name),
      scope.cwd,
    );
  const spellings = text.startsWith('-') ? [] : [text];
  const tail = /^(?:[\w.-]*=[@<]?|@|-[a-zA-Z]@|-[a-zA-Z](?=[./~])|file:\/\/|[\w~^/.-]*:(?!\/\/))(.+)$/.exec(text)?.[1];
  if (tail) spellings.push(tail.replace(/^~(?=\/)/, line.world.home));
  if (/^[./~][^:]*:/.test(text)) spellings.push(text.slice(0, text.indexOf(':')));
  const paths = named(spellings, scope.cwd);
  if (!word.glob || word.gap !== undefined || !paths[0]) return paths;
  const shown = (file: string): string => (text.startsWith('/') ? file : path.relative(scope.cwd ?? '/', file));
  const matches = expandGlob(paths[0].path, line) ?? [];
  return matches.length > 0 ? matches.map((file) => ({ word: shown(file), path: file })) : paths;
}

function named(words: string[], cwd: string | undefined): Step['named'] {
  const paths: Step['named'] = [];
  for (const word of words) {
    const file = absolute(word, cwd);
    if (file !== undefined) paths.push({ word, path: file });
  }
  return paths;
}

/** Where `which` would find a program, passing over the stand-ins that a session puts on the PATH. */
export function installedPath(name: string, { env, files, privatePaths }: Surroundings): string {
  if (name.includes('/')) return name;
  const folders = (env.PATH ?? '')
    .split(':')
    .filter((folder) => folder.startsWith('/') && !privatePaths.some((own) => isWithin(folder, own)));
  return folders.map((folder) => path.join(folder, name)).find(files.kind) ?? `/usr/local/bin/${name}`;
}

/** The path with links followed, those that this line makes too. */
export function realPlace(file: string, line: Line, followsLast = true): string {
  if (!followsLast) return path.join(realPlace(path.dirname(file), line), path.basename(file));
  let place = file;
  for (const [link, target] of line.links) if (isWithin(place, link)) place = target + place.slice(link.length);
  return line.world.files.real(place);
}

export type Landmarks = Pick<Surroundings, 'home' | 'project' | 'temp' | 'toriPaths' | 'privatePaths'>;

/** By the list of tori's paths, which a session makes once. */
const known = new WeakMap<string[], { project: string; found: Landmarks }>();

/** The folders that matter, with links followed, so that they compare with real places. */
export function landmarks(line: Line): Landmarks {
  const { home, project, temp, toriPaths, privatePaths, files } = line.world;
  const both = (paths: string[]): string[] => [...new Set([...paths, ...paths.map(files.real)])];
  const cached = known.get(toriPaths);
  if (cached?.project === project) return cached.found;
  const found = {
    home: files.real(home),
    project: files.real(project),
    temp: both(temp),
    toriPaths: both(toriPaths),
    privatePaths: both(privatePaths),
  };
  known.set(toriPaths, { project, found });
  return found;
}

/** The innermost of the project, the home and the temp folders that holds a real place. */
export function zoneOf(place: string, line: Line): 'project' | 'temp' | 'outside' {
  const { home, project, temp } = landmarks(line);
  if (isWithin(place, project)) return 'project';
  if (MAC_TEMP.test(place) && !isWithin(place, home)) return 'temp';
  const folders = temp.filter((folder) => isWithin(place, folder));
  return folders.some((folder) => !isWithin(place, home) || isWithin(folder, home)) ? 'temp' : 'outside';
}

/** Whether a word is known to name a place that is neither in the project nor in a temp folder. */
export function liesOutside(word: Value, run: Invocation): boolean {
  const file = run.scope.elsewhere ? undefined : run.path(word);
  return file !== undefined && zoneOf(realPlace(file, run.line), run.line) === 'outside';
}

/** A path as a message shows it. */
export function display(place: string, line: Line): string {
  const { home, project } = landmarks(line);
  if (isWithin(place, project) && place !== home) return path.relative(project, place) || 'the whole project';
  return isWithin(place, home) ? `~${place.slice(home.length)}` : place;
}
