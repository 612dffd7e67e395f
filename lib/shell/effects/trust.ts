// Whose code a command runs.
import path from 'node:path';
import { isWithin } from '../../paths.ts';
import type { Invocation } from '../invocation.ts';
import { childScope, runScript } from '../nested.ts';
import type { Line } from '../scope.ts';
import { isKnown, type Value } from '../value.ts';
import { display, landmarks, realPlace, zoneOf } from './places.ts';

const PROJECT_MARKERS = ['.git', 'package.json', 'Makefile', 'Cargo.toml', 'go.mod', 'pyproject.toml', 'setup.py'];

export function isSystemProgram(folder: string): boolean {
  return /^(\/usr(\/local)?|\/opt\/(homebrew|local))?\/s?bin$/.test(folder);
}

/** The command runs code that a folder chose: the one it runs in, unless another is given. */
export function judgeFolderCode(run: Invocation, folder = run.scope.cwd): void {
  if (!run.scope.elsewhere && isUntrusted(folder, run.line)) {
    run.flag('untrusted-code', folder && display(folder, run.line).replace('the whole project', 'this project'));
  }
}

/** The command runs a file: a program given by its path, or an interpreter's script. */
export function judgeScriptFile(run: Invocation, script: Value): void {
  if (run.contents(script).download) return run.flag('download-run');
  const file = run.path(script);
  if (file === undefined) return judgeFolderCode(run);
  if (!run.line.written.has(file)) judgeFolderCode(run, path.dirname(realPlace(file, run.line)));
}

/** A program given by its path. When this line wrote it as a shell script, the script is judged too. */
export function judgeProgramFile(run: Invocation, program: Value): void {
  judgeScriptFile(run, program);
  const code = run.contents(program);
  if (isKnown(code) && !/^#!(?!.*\b(ba|z|da|k)?sh\b)/.test(code.text)) {
    run.absorb(() => runScript(run, code, { scope: childScope(run.scope, run.args) }));
  }
}

/** An unknown folder is taken for the one in which the line started. */
export function isUntrusted(folder: string | undefined, line: Line): boolean {
  const { world } = line;
  if (folder === undefined) return line.fetched.length > 0 || !world.isTrusted(world.cwd);
  if (justFetched(folder, line)) return true;
  if (isWithin(folder, world.project)) return !world.isTrusted(folder);
  const place = realPlace(folder, line);
  return (zoneOf(place, line) === 'project' || isSomeProject(place, line)) && !world.isTrusted(place);
}

/** How the folder got here, if this very line cloned or unpacked it. */
export function justFetched(folder: string, line: Line): Line['fetched'][number] | undefined {
  return line.fetched.find((fetched) => isWithin(folder, fetched.folder) && line.world.files.list(folder).length === 0);
}

/** Outside the project, installed tools and scratch files are the person's own. Another project's code is not. */
function isSomeProject(place: string, line: Line): boolean {
  const { home, temp } = landmarks(line);
  if (/^\/(usr|opt|nix|snap|Applications|Library|home\/linuxbrew)\//.test(place)) return false;
  const searched = line.world.env.PATH?.split(':') ?? [];
  // A version manager is a hidden folder, often a git clone, with a part of it on the PATH.
  const hidden = /^.*?\/\.[^/]+/.exec(place)?.[0];
  const isManager = hidden !== undefined && searched.some((entry) => isWithin(entry, hidden));
  if (place.startsWith(`${home}/.`) || searched.includes(place) || isManager) return false;
  for (let folder = place; ![home, '/', ...temp].includes(folder); folder = path.dirname(folder)) {
    if (PROJECT_MARKERS.some((name) => line.world.files.kind(path.join(folder, name)))) return true;
  }
  return false;
}
