import type { RunInfo } from '../runs/folders.ts';
import { findProject } from '../trust/project.ts';
import { wantsBox } from './level.ts';

/** What a running session lacks that one started unattended would have. Neither can be added afterwards. */
export function awayCoverage({ project, boxed, watched }: RunInfo): string[] {
  return [
    ...(!boxed && wantsBox(findProject(project), project, false) ? ['it is not in a box'] : []),
    ...(watched ? [] : ['its scripts can still run what is on the deny list, and send anything but a git push']),
  ];
}
