// Whether a snapshot holds all that a command would destroy.
import fs from 'node:fs';
import path from 'node:path';
import { codeOf } from '../errors.ts';
import { statOf } from '../files.ts';
import { commonDirOf } from '../git/layout.ts';
import { isWithin, projectRelative, realPath, tildify } from '../paths.ts';
import type { Target } from '../shell/facts.ts';
import type { Project } from '../trust/project.ts';
import { isAsStaged, isIgnored, isTracked, repositoryOf } from './ignore.ts';
import { placeOf } from './place.ts';
import { onDisk, toRaw, toText } from './raw-path.ts';
import { describeGap, loadLimits, refusal, rootsOf, Rules, type Zone } from './rules.ts';
import { BLOCK, diskSize } from './store.ts';
import type { Why } from './tree.ts';

/** What at or below a raw path is left out, or is a repository. */
export type Survey = (file: string) => Iterable<[string, Why | 'repository']>;

/** Why a snapshot would not fully cover the targets. By default it looks at the disk, and stores nothing. */
export function uncovered(
  project: Project,
  targets: Target[],
  survey: Survey = surveyDisk(project),
): string | undefined {
  for (const target of targets) {
    const why = refusal(project) ?? (target.part === 'refs' ? inRefs : inFiles)(project, target, survey);
    if (why) return why;
  }
  return undefined;
}

function inFiles(project: Project, target: Target, survey: Survey): string | undefined {
  const place = placeOf(target.path);
  if (!isWithin(place, project.root)) return `${tildify(place)} is outside the project`;
  for (const [raw, why] of survey(toRaw(place))) {
    const file = toText(raw);
    if (why === 'rebuilt' || why === 'special' || !isInPart(project, file, target.part)) continue;
    const name = projectRelative(file, project.root);
    return why === 'repository'
      ? `${name} is a repository, with its history`
      : `${name} ${describeGap(why, loadLimits())}`;
  }
  return undefined;
}

function inRefs(project: Project, target: Target, survey: Survey): string | undefined {
  const place = realPath(target.path);
  if (!isWithin(place, project.root)) return `${tildify(place)} is outside the project`;
  const { gitDir } = repositoryOf(project, place);
  if (!gitDir) return undefined;
  const common = commonDirOf(gitDir);
  if (!rootsOf(project).some((root) => isWithin(common, root))) return `${tildify(common)} is outside the project`;
  if (statOf(`${common}/reftable`)) return 'tori cannot restore refs that git keeps in a reftable';
  const linked = ['refs', 'objects', 'packed-refs', 'logs'].find((name) =>
    statOf(`${common}/${name}`, { follow: false })?.isSymbolicLink(),
  );
  if (linked) return `the repository keeps its ${linked} behind a link`;
  for (const [file, why] of survey(toRaw(common))) {
    if ((why === 'full' || why === 'unreadable') && !isWithin(toText(file), `${common}/lfs`)) {
      return `the repository's history ${describeGap(why, loadLimits())}`;
    }
  }
  return undefined;
}

function isInPart(project: Project, file: string, part: Target['part']): boolean {
  if (part === 'all') return true;
  if (/\/\.git(\/|$)/.test(file.slice(project.root.length))) return false;
  if (part === 'files') return true;
  const isFolder = statOf(file, { follow: false })?.isDirectory() ?? false;
  // A file that is as git last saw it holds no work to discard.
  if (part === 'tracked') return isTracked(project, file) && !isAsStaged(project, file);
  // A folder that was left out whole may hold files of any part.
  if (isFolder) return part === 'ignored' || !isIgnored(project, file, true);
  return part === 'ignored' ? isIgnored(project, file) : !isTracked(project, file) && !isIgnored(project, file);
}

/** It weighs only what it is asked about, so a session, which knows the whole project's size, can be stricter. */
function surveyDisk(project: Project): Survey {
  const rules = new Rules(project);
  let room = 0;

  function* visit(file: string, outer: Zone): ReturnType<Survey> {
    try {
      const stats = fs.lstatSync(onDisk(file), { throwIfNoEntry: false });
      if (!stats || rules.isOwn(file)) return;
      const zone = stats.isDirectory() ? rules.zoneOf(file, outer) : outer;
      const bytes = stats.isFile() ? diskSize(stats.size) : BLOCK;
      const why = rules.leftOut(file, stats, zone) ?? (rules.fits(file, zone, bytes, room) ? undefined : 'full');
      if (why) return yield [file, why];
      room -= bytes;
      if (stats.isFile()) fs.accessSync(onDisk(file), fs.constants.R_OK);
      if (!stats.isDirectory()) return;
      if (file.endsWith('/.git')) yield [file, 'repository'];
      for (const name of fs.readdirSync(onDisk(file), 'latin1')) yield* visit(`${file}/${name}`, zone);
    } catch (error) {
      if (codeOf(error) !== 'ENOTDIR') yield [file, 'unreadable'];
    }
  }

  const zoneAround = (file: string): Zone => {
    const folder = path.dirname(file);
    return rootsOf(project).some((root) => isWithin(folder, toRaw(root))) && folder !== file
      ? rules.zoneOf(folder, zoneAround(folder))
      : 'work';
  };
  return (file) => {
    room = rules.limits.snapshotBytes;
    return visit(file, zoneAround(file));
  };
}
