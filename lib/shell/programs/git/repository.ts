// Which repository a git command harms, and whether snapshots cover it.
import path from 'node:path';
import { isWithin } from '../../../paths.ts';
import { absolute, display, landmarks, realPlace, zoneOf } from '../../effects/places.ts';
import type { Target } from '../../facts.ts';
import type { HazardId } from '../../hazards/index.ts';
import type { Invocation } from '../../invocation.ts';
import { GLOB_CHARACTER } from '../../syntax/glob.ts';
import type { Value } from '../../value.ts';

/** The working trees in which the command may run: two when an earlier `cd` may have failed. Scratch ones are left out. */
export function workingTrees(run: Invocation): { cwd: string; top: string }[] {
  const { line, scope } = run;
  const { project } = landmarks(line);
  return [scope.cwd, scope.stayed].flatMap((folder) => {
    const cwd = folder && realPlace(folder, line);
    if (!cwd || zoneOf(cwd, line) === 'temp') return [];
    let top = cwd;
    while (top !== project && isWithin(top, project) && !line.world.files.kind(path.join(top, '.git')))
      top = path.dirname(top);
    return [{ cwd, top }];
  });
}

/** Raises a hazard that no snapshot covers, unless the repository is a scratch one in a temp folder. */
export function changeRepository(run: Invocation, id: HazardId, subject?: string): void {
  if (run.scope.cwd === undefined || workingTrees(run).length > 0) run.flag(id, subject);
}

/** Raises a hazard that a snapshot covers if the repository is the project's. No paths means the whole tree. */
export function discard(run: Invocation, id: HazardId, parts: Target['part'][], pathspecs: Value[] = []): void {
  const { line } = run;
  const { project } = landmarks(line);
  run.atLeast('write');
  if (run.scope.elsewhere) return run.flag('remote-files', run.step.ruleWords.slice(0, 2).join(' '));
  if (run.scope.cwd === undefined) run.flag('unresolved-target', 'the folder that git runs in');
  for (const { cwd, top } of workingTrees(run)) {
    const paths = pathspecs.map(({ text, gap }) => {
      const file = gap === undefined && !text.startsWith(':') && !GLOB_CHARACTER.test(text) && absolute(text, cwd);
      return file && isWithin(file, top) ? file : top;
    });
    const places = paths.length > 0 ? paths : [top];
    const subject =
      id === 'git-refs'
        ? run.step.ruleWords.slice(1, 5).join(' ')
        : places.map((file) => display(file, line)).join(', ');
    const hasOwnRefs = top !== project && line.world.files.kind(path.join(top, '.git')) === 'folder';
    const isCovered = isWithin(top, project) && !(hasOwnRefs && parts.includes('refs'));
    // The project's index says nothing of what a repository inside it tracks.
    const targets = places.flatMap((file) =>
      parts.map((part): Target => ({ path: file, part: top === project || part === 'refs' ? part : 'all' })),
    );
    run.flag(id, subject, isCovered ? targets : []);
    if (!isCovered) run.flag(isWithin(top, project) ? 'repository' : 'outside-project', display(top, line));
    for (const file of paths) if (line.world.isAgentSettings(file)) run.flag('agent-settings', display(file, line));
  }
}
