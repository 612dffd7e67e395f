import path from 'node:path';
import { isWithin } from '../paths.ts';
import { loadSettings } from '../settings/settings.ts';
import type { Project } from '../trust/project.ts';
import { nearestInProject } from './nearest.ts';
import type { CommandName } from './proposals.ts';

export interface ProjectCommand {
  command: string;
  /** The folder of this working tree in which it runs. */
  cwd: string;
}

/** The user's own command. One set for a folder above belongs to some other project, and is not inherited. */
export function ownCommand(name: CommandName, project: Project, folder: string): ProjectCommand | undefined {
  const tops = [project.root, project.main];
  const own = Object.entries(loadSettings().projects).filter(
    ([key]) => !project.gitDir || tops.some((top) => isWithin(key, top)),
  );
  const found = nearestInProject(Object.fromEntries(own), project, folder, (entry) => entry[name] || undefined);
  if (!found) return undefined;
  const top = tops.find((each) => isWithin(found.key, each));
  // Without git, only the settings say where a project begins.
  return { command: found.value, cwd: top ? path.join(project.root, path.relative(top, found.key)) : found.key };
}
