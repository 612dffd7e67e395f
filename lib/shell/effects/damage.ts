// What a change to a path would cost, and whether a snapshot can take it back.
import path from 'node:path';
import { isWithin } from '../../paths.ts';
import { isRebuiltName } from '../../snapshots/rebuilt.ts';
import type { Target } from '../facts.ts';
import type { HazardId } from '../hazards/index.ts';
import type { Invocation } from '../invocation.ts';
import type { Line } from '../scope.ts';
import type { Value } from '../value.ts';
import { judgeSocket } from './network.ts';
import { display, landmarks, zoneOf } from './places.ts';
import { findReach, searchTree, type Reach } from './reach.ts';

/** `create` leaves what exists alone. The `-tree` changes and `move` reach everything under a folder. */
export type Change = 'create' | 'edit' | 'overwrite' | 'remove' | 'remove-tree' | 'move' | 'mode' | 'mode-tree';

const HARMLESS_DEVICE = /^\/dev\/(null|zero|full|u?random|tty|std(in|out|err)|(fd|pts)\/\d+)$|^\/proc\/self\/fd\/\d+$/;
const DEVICE = /^\/dev\/(?!shm\/)|^\/proc\/(sysrq-trigger|kcore)$/;
const SYSTEM_FOLDER =
  /^\/(bin|boot|dev|etc|home|lib\w*|opt|proc|root|run|sbin|srv|sys|usr(\/(s?bin|lib\w*|local|share))?|var(\/lib)?|Applications|Library|System|Users|Volumes|private(\/(etc|var))?)?$/;
const REMOTE_SCRATCH = /^(\/var)?\/?tmp\/|(^|\/)(node_modules|__pycache__|\.cache)(\/|$)/;
const GIT_DATA = /^(objects|refs|logs|HEAD|index|packed-refs|reftable|modules|worktrees|lfs|shallow|[*?[].*)(\/|$)/;

export function judgeChange(run: Invocation, target: Value, change: Change): void {
  if (target.text === '' || HARMLESS_DEVICE.test(target.text)) return;
  if (/^\/dev\/(tcp|udp)\//.test(target.text)) return judgeSocket(run, target.text.split('/')[3] ?? '');
  run.atLeast('write');
  if (run.scope.elsewhere) {
    if (DEVICE.test(target.text)) run.flag('disk', target.text);
    else if (losesRemoteFile(run, target.text, change)) run.flag('remote-files', target.text);
    return;
  }
  const reaches = findReach(run, target, change);
  if (!reaches && change !== 'create') run.flag('unresolved-target', target.text);
  for (const reach of reaches ?? []) judgeReach(run, reach, change);
}

/** Files are written in a container all the time, so there only removing them counts. */
function losesRemoteFile(run: Invocation, file: string, change: Change): boolean {
  if (REMOTE_SCRATCH.test(file) && !file.includes('..')) return false;
  if (change === 'remove-tree') return true;
  if (run.scope.elsewhere === 'container') return change === 'remove' && file.startsWith('/');
  return change === 'remove' || (/^(edit|overwrite)$/.test(change) && file.startsWith('/'));
}

function judgeReach(run: Invocation, reach: Reach, change: Change): void {
  const { line } = run;
  const { place, extent } = reach;
  line.spend('work', 10);
  const { home, project, temp, toriPaths } = landmarks(line);
  const flag = (id: HazardId, targets?: Target[]): void => run.flag(id, display(place, line), targets);
  const isDeep = extent === 'all' || (extent === 'itself' && /-tree$|^move$/.test(change));

  const isTori = toriPaths.some((own) => isWithin(place, own) || (isDeep && isWithin(own, place)));
  if (isDeep && (isWithin(home, place) || SYSTEM_FOLDER.test(place)) && (place !== project || place === home)) {
    const id = change.startsWith('mode') ? 'system-permissions' : 'wipe';
    flag(id);
    // It takes tori's files with it, so no setting may allow it. The wipe is still the thing to say.
    const hazard = run.step.hazards.find((each) => each.id === id);
    if (isTori && hazard) {
      hazard.severity = 'locked';
      return;
    }
  }
  if (isTori) return flag('tori-files');
  if (touchesAgentSettings(reach, isDeep, change, line)) return flag('agent-settings');
  if (DEVICE.test(place)) return flag('disk');

  const zone = zoneOf(place, line);
  if (zone === 'temp') {
    const holdsOurs = extent !== 'itself' || isDeep ? [project, home].some((own) => isWithin(own, place)) : false;
    if (holdsOurs || (isDeep && extent === 'itself' && temp.includes(place))) flag('outside-project');
    else if (change.startsWith('remove')) flag('temp-delete', []);
  } else if (zone === 'outside') {
    if (change !== 'create' || run.name !== 'mkdir') flag('outside-project');
  } else if (/\/\.git(\/|$)/i.test(place.slice(project.length))) {
    const id = judgeGitFolder(place, change, line);
    if (id) flag(id);
    else if (change.startsWith('remove')) flag('delete', []);
  } else if (isDeep && change.startsWith('remove') && holdsRepository(place, line)) {
    flag('repository');
  } else if (isDeep && change === 'move' && place === project) {
    flag('outside-project');
  } else {
    const id = undoableHazard(reach, change, line);
    const part = reach.sparesGit || (extent === 'some' && /^(edit|overwrite)$/.test(change)) ? 'files' : 'all';
    const arrived = change === 'move' ? [] : movedInto(place, line);
    const targets = [place, ...arrived].map((file): Target => ({ path: file, part }));
    if (id || (arrived.length > 0 && /^(edit|overwrite)$/.test(change))) flag(id ?? 'overwrite', targets);
  }
}

/** Where the files that this line has moved to a place, or under it, still lie when the snapshot is taken. */
function movedInto(place: string, line: Line): string[] {
  line.spend('work', line.moved.length / 10);
  const places = new Set([place]);
  for (const { from, to } of line.moved.toReversed()) {
    for (const each of [...places]) {
      if (isWithin(to, each)) places.add(from);
      else if (isWithin(each, to)) places.add(from + each.slice(to.length));
    }
    line.spend('work', places.size / 10);
  }
  return [...places].slice(1);
}

/** In a temp folder or among build output, files can later be deleted with no question. */
export function judgeMove(run: Invocation, source: Value, target: Value): void {
  const { line } = run;
  const to = findReach(run, target, 'move')?.[0]?.place;
  if (!to || run.scope.elsewhere) return;
  const folders = path.relative(landmarks(line).project, path.dirname(to)).split('/');
  const isKept = zoneOf(to, line) === 'project' && !folders.some(isRebuiltName);
  for (const { place, extent } of findReach(run, source, 'move') ?? []) {
    if (zoneOf(place, line) !== 'project') continue;
    const part = extent === 'some' ? 'files' : 'all';
    const targets = [place, ...movedInto(place, line)].map((file): Target => ({ path: file, part }));
    if (!isKept) run.flag('move-out', display(place, line), targets);
    else if (extent === 'itself') line.moved.push({ from: place, to });
  }
}

function undoableHazard({ place, extent }: Reach, change: Change, line: Line): HazardId | undefined {
  if (change.startsWith('remove')) return 'delete';
  if (change === 'mode-tree') return 'permissions';
  if (change !== 'overwrite' && change !== 'edit') return undefined;
  return extent !== 'itself' || line.world.files.kind(place) ? 'overwrite' : undefined;
}

function touchesAgentSettings({ place, spelled, extent }: Reach, isDeep: boolean, change: Change, line: Line): boolean {
  const { isAgentSettings, files, project } = line.world;
  if (change === 'create' && files.kind(place) === 'folder') return false;
  if (isAgentSettings(place) || (spelled !== undefined && isAgentSettings(spelled))) return true;
  const goesBelow = isDeep || (extent === 'some' && change === 'edit');
  if (!goesBelow || change === 'mode-tree' || place === project || !/\/\.[^/]+(\/[^/]+)?$/.test(place)) return false;
  return files.list(place).some((name) => isAgentSettings(path.join(place, name)));
}

function judgeGitFolder(place: string, change: Change, line: Line): HazardId | undefined {
  const inner = place.replace(/^.*?\/\.git(\/|$)/i, '');
  if (/^hooks(\/|$)|^config(\.worktree)?$/.test(inner)) return change === 'create' ? undefined : 'git-hooks';
  if (change === 'create' || change === 'mode' || inner.endsWith('.lock') || inner === 'info/exclude') return undefined;
  return inner === '' || GIT_DATA.test(inner) || line.world.files.kind(place) ? 'repository' : undefined;
}

function holdsRepository(place: string, line: Line): boolean {
  const { files } = line.world;
  if (files.kind(place) !== 'folder') return false;
  if (files.kind(path.join(place, '.git'))) return true;
  return searchTree(place, line, (name) => name === '.git').found.length > 0;
}
