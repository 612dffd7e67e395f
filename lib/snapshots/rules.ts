// What a snapshot leaves out. Taking one and asking whether one would cover something both go by this.
import type { Stats } from 'node:fs';
import path from 'node:path';
import { isWithin, realPath, statePath, tildify } from '../paths.ts';
import { loadSettings } from '../settings/settings.ts';
import { holdsHome, type Project } from '../trust/project.ts';
import { isIgnored, isTracked, matchesIgnore } from './ignore.ts';
import { toRaw, toText } from './raw-path.ts';
import { ALWAYS_REBUILT, isRebuiltName } from './rebuilt.ts';
import type { Why } from './tree.ts';

const MEGABYTE = 1024 * 1024;

/** The name under which an undo writes a file before putting it in place. */
export const UNFINISHED = '.tori-undo';

export interface Limits {
  fileBytes: number;
  storeBytes: number;
  /** Half the store, so that the snapshots on both sides of a call always fit. */
  snapshotBytes: number;
}

export function loadLimits(): Limits {
  const { maxFileMB, maxStoreMB } = loadSettings().snapshots;
  return {
    fileBytes: maxFileMB * MEGABYTE,
    storeBytes: maxStoreMB * MEGABYTE,
    snapshotBytes: (maxStoreMB * MEGABYTE) / 2,
  };
}

/** The folders that a snapshot of the project holds. */
export function rootsOf({ root, commonDir }: Project): string[] {
  return commonDir && !isWithin(commonDir, root) && !isWithin(root, commonDir) ? [root, commonDir] : [root];
}

/** Why the project gets no snapshots at all, if so. */
export function refusal({ root }: Project): string | undefined {
  if (!holdsHome(root)) return undefined;
  return `tori takes no snapshots of ${tildify(root)}, which holds all your files. Start it in a project's folder`;
}

export function describeGap(why: Why, limits: Limits): string {
  return {
    large: `is larger than ${megabytes(limits.fileBytes)}`,
    full: 'does not fit in the snapshot store',
    unreadable: 'cannot be read',
    special: 'is not a regular file',
    rebuilt: 'is made by a build',
  }[why];
}

export function megabytes(bytes: number): string {
  const amount = bytes / MEGABYTE;
  return `${amount < 10 ? Number(amount.toPrecision(2)) : Math.round(amount)} MB`;
}

/** Where a path lies: among the project's files, in a git directory, or in build output of which some is tracked. */
export type Zone = 'work' | 'git' | 'rebuilt';

/** Every path is raw and absolute. */
export class Rules {
  limits: Limits = loadLimits();
  /** Files to store whatever their size, because an undo is about to replace them. */
  readonly exempt = new Set<string>();
  private readonly state = toRaw(realPath(statePath()));
  private readonly commonDir: string | undefined;

  constructor(private readonly project: Project) {
    this.commonDir = project.commonDir && toRaw(project.commonDir);
  }

  /** tori's own files, should they lie in the project. */
  isOwn(file: string): boolean {
    return file === this.state || file.endsWith(`/${UNFINISHED}`);
  }

  /** Whether the folder's zone depends on ignore files and the index. */
  mayBeRebuilt(folder: string): boolean {
    return isRebuiltName(path.basename(folder));
  }

  /** The zone of a folder's contents, from the zone that it lies in. */
  zoneOf(folder: string, outer: Zone): Zone {
    if (folder.endsWith('/.git') || folder === this.commonDir) return 'git';
    if (outer !== 'work' || !this.mayBeRebuilt(folder) || folder === toRaw(this.project.root)) return outer;
    const text = toText(folder);
    if (matchesIgnore(this.project, text, true)) return 'rebuilt';
    return ALWAYS_REBUILT.has(path.basename(folder)) && !isTracked(this.project, text) ? 'rebuilt' : 'work';
  }

  isGitDir(folder: string, zone: Zone, names: string[]): boolean {
    if (zone !== 'git') return false;
    if (folder.endsWith('/.git') || folder === this.commonDir) return true;
    return names.includes('HEAD') && (names.includes('objects') || names.includes('commondir'));
  }

  /** Why a file, link or folder is left out, whatever room there is. A folder passes its own zone. */
  leftOut(file: string, stats: Stats, zone: Zone): Why | undefined {
    if (zone === 'rebuilt' && !isTracked(this.project, toText(file))) return 'rebuilt';
    if (!stats.isFile()) return stats.isDirectory() || stats.isSymbolicLink() ? undefined : 'special';
    return zone !== 'git' && stats.size > this.limits.fileBytes && !this.exempt.has(file) ? 'large' : undefined;
  }

  /** Whether `bytes` more may be stored. History and ignored files leave the last quarter to the person's work. */
  fits(file: string, zone: Zone, bytes: number, room: number): boolean {
    if (room - bytes >= this.limits.snapshotBytes / 4) return true;
    return bytes <= room && !(zone === 'git' ? file.includes('/objects/') : isIgnored(this.project, toText(file)));
  }
}
