// Where each folder that tori has worked in is now. A folder is known by its birth: its inode's number and the time at
// which that was made, which a rename keeps and no copy has. Records keep the paths of their day, and are read as of now.
import fs from 'node:fs';
import * as v from 'valibot';
import { statOf } from '../files.ts';
import { isWithin, realPath, statePath } from '../paths.ts';
import { exactly } from '../text.ts';
import { maybe, text, texts } from './fields.ts';
import { getJson, putJson } from './files.ts';

const PLACE = v.object({
  /** Every path that it has had, in order. */
  paths: v.pipe(texts, v.nonEmpty()),
  /** Its journals are yet to be filed under the last. */
  unsettled: maybe.flag,
});
type Place = v.InferOutput<typeof PLACE>;

/** By each folder's path at the time. */
export const BIRTHS = v.optional(v.record(text, v.pipe(text, v.regex(/^\d+-\d+$/))));
export type Births = v.InferOutput<typeof BIRTHS>;

export const placesFolder = (): string => statePath('places');
const placeFile = (birth: string): string => `${placesFolder()}/${birth}`;

/** Begins to follow a project's folders, and gives what a record's header needs for that. */
export function birthsOf(folders: string[]): Births {
  const births: Births = {};
  for (const [index, folder] of folders.entries()) {
    const birth = folders.slice(0, index).some((earlier) => isWithin(folder, earlier)) ? undefined : birthOf(folder);
    if (!birth) continue;
    births[folder] = birth;
    // Pruning goes by the file's time.
    if (placeOf(birth)) fs.utimesSync(placeFile(birth), new Date(), new Date());
    else putJson(placeFile(birth), { paths: [folder] }, { flush: false });
  }
  return births;
}

/** The paths that the folder has had, oldest first. */
export function pathsOf(folder: string): string[] {
  return placeAt(folder, birthOf(folder))?.paths ?? [folder];
}

/** Records it if the folder is not where tori last saw it, and then has `settle` do what follows from that. */
export async function noticeMove(folder: string, settle: () => Promise<void>): Promise<void> {
  const birth = birthOf(folder);
  const place = placeAt(folder, birth);
  if (!birth || !place) return;
  const hasMoved = place.paths.at(-1) !== folder;
  if (!hasMoved && !place.unsettled) return;
  const paths = hasMoved ? [...place.paths, folder] : place.paths;
  putJson(placeFile(birth), { paths, unsettled: true });
  await settle();
  putJson(placeFile(birth), { paths });
}

/** Gives a function that brings the paths in JSON text up to date. `spell` is how that text writes a path. */
export function relocator(births: Births = {}, spell = (path: string): string => path): (json: string) => string {
  const written = (path: string): string => JSON.stringify(spell(path)).slice(0, -1);
  const moves = new Map<string, string>();
  for (const [folder, birth] of Object.entries(births)) {
    const paths = placeOf(birth)?.paths ?? [];
    const since = paths.includes(folder) ? paths.slice(paths.indexOf(folder)) : [folder];
    for (const path of since) moves.set(written(path), written(since.at(-1) ?? folder));
  }
  if ([...moves].every(([from, to]) => from === to)) return (json) => json;
  const longestFirst = [...moves.keys()].sort((a, b) => b.length - a.length);
  const starts = longestFirst.map(exactly).join('|');
  const pattern = new RegExp(`(?<!\\\\)(?:${starts})(?=[/"])`, 'g');
  return (json) => json.replace(pattern, (from) => moves.get(from) ?? from);
}

/** Undefined where the file system keeps no birth time. */
export function birthOf(folder: string): string | undefined {
  const stats = statOf(folder);
  return stats && stats.birthtimeNs > 0n ? `${stats.ino}-${stats.birthtimeNs}` : undefined;
}

/** A bind mount, or a file system's own snapshot, shows one birth at two paths. Then nothing has moved. */
function placeAt(folder: string, birth: string | undefined): Place | undefined {
  const place = placeOf(birth);
  const last = place?.paths.at(-1) ?? folder;
  return last !== folder && birthOf(last) === birth && realPath(last) === last ? undefined : place;
}

function placeOf(birth: string | undefined): Place | undefined {
  return birth && fs.existsSync(placeFile(birth)) ? getJson(placeFile(birth), PLACE) : undefined;
}
