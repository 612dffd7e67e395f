import { isWithin } from '../../paths.ts';
import type { Invocation } from '../invocation.ts';
import type { Value } from '../value.ts';
import { display, landmarks, realPlace } from './places.ts';

/** No call may name the snapshots or the keys of running sessions, directly or through a link. */
export function judgePrivate(run: Invocation, file: string): void {
  const { line } = run;
  const { privatePaths, files } = line.world;
  const place = files.kind(file) || line.links.size > 0 ? realPlace(file, line) : file;
  const folders = place === file ? privatePaths : landmarks(line).privatePaths;
  if (folders.some((folder) => isWithin(place, folder))) run.flag('tori-private', display(place, line));
}

/** Reading the contents of a whole tree reads the private folders in it. */
export function judgePrivateTree(run: Invocation, tree: Value): void {
  const file = run.path(tree);
  if (file === undefined || isWithin(file, run.line.world.project)) return;
  const place = realPlace(file, run.line);
  const { privatePaths, home, temp } = landmarks(run.line);
  if (!privatePaths.some((folder) => isWithin(folder, place)) || temp.includes(place)) return;
  run.flag(isWithin(home, place) ? 'reads-everything' : 'tori-private', display(place, run.line));
}

/** A program that tori does not know may do anything to a guard's file that it is given. */
export function judgeGivenGuards(run: Invocation, args: Value[]): void {
  const { line } = run;
  const { toriPaths } = landmarks(line);
  for (const { path: file } of args.flatMap((arg) => run.pathsIn(arg))) {
    const place = line.world.files.kind(file) ? realPlace(file, line) : file;
    const isGuard = toriPaths.some((own) => isWithin(place, own)) || line.world.isAgentSettings(place);
    if (isGuard) run.flag('guard-file-given', display(place, line));
  }
}
