import { namesOf, nearest } from '../project/nearest.ts';
import { loadSettings, type ProjectSettings } from '../settings/settings.ts';
import type { Project } from '../trust/project.ts';

/** Whether the project's level asks for a box. A worktree may lie under another entry, and the stricter one holds. */
export function wantsBox(project: Project, cwd: string, attended: boolean): boolean {
  const { projects } = loadSettings();
  const levelAt = (folder: string): ProjectSettings['box'] => nearest(projects, folder, (entry) => entry.box)?.value;
  return namesOf(project, cwd)
    .map(levelAt)
    .some((level) => level === 'always' || (level === 'away' && !attended));
}
