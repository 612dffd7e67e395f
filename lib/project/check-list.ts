import { realPath } from '../paths.ts';
import { loadSettings } from '../settings/settings.ts';
import { findProject, type Project } from '../trust/project.ts';
import { nearestInProject } from './nearest.ts';
import { readProposal } from './proposals.ts';

/**
 * What counts as a check in a folder of a project, or of one of its worktrees: the user's own list,
 * else one that the project proposed and the user accepted. Undefined leaves the built-in list in force.
 */
export function checkListFor(folder: string): string[] | undefined {
  const project = findProject(folder);
  const own = ownCheckList(project, realPath(folder));
  if (own) return own;
  const proposal = readProposal(project);
  return proposal.standing === 'accepted' ? proposal.checks : undefined;
}

export function ownCheckList(project: Project, folder: string): string[] | undefined {
  const { commands } = loadSettings().verification;
  return nearestInProject(commands, project, folder, (list) => (list.length > 0 ? list : undefined))?.value;
}
