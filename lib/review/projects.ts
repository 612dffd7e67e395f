// What the Projects screen shows, and the changes to a check list that it makes.
import { homedir } from 'node:os';
import { ToriError } from '../errors.ts';
import { statOf } from '../files.ts';
import { DEFAULT_CHECKS } from '../marks/default-checks.ts';
import { isWithin } from '../paths.ts';
import { checkListFor, ownCheckList } from '../project/check-list.ts';
import { type Proposal, readProposal } from '../project/proposals.ts';
import { requireRight } from '../protocol/local.ts';
import { isFields, parseData } from '../settings/parse.ts';
import { readContent } from '../settings/read-file.ts';
import { settingsPath } from '../settings/read-shape.ts';
import { settingsFile, updateSettings } from '../settings/settings.ts';
import { findProject, type Project } from '../trust/project.ts';
import { isTrusted, type KnownProject, listProjects } from '../trust/store.ts';

export interface ProjectRow extends Pick<KnownProject, 'id' | 'path' | 'standing'> {
  since?: string;
  /** tori was started in it. */
  here: boolean;
}

export interface ProjectDetails {
  project: Project;
  /** Its folder no longer exists, or is now only a part of another project. */
  gone: boolean;
  proposal: Proposal;
  checks: readonly string[];
  checksFrom: 'own' | 'proposed' | 'default';
}

/** The projects that tori knows, and the one in `cwd` even if it does not. */
export function projectRows(cwd: string): ProjectRow[] {
  const project = findProject(cwd);
  const rows = listProjects().map((known): ProjectRow => ({ ...known, here: known.id === project.id }));
  if (rows.some(({ here }) => here) || isWithin(homedir(), project.root)) return rows;
  const standing = isTrusted(project) ? 'trusted' : 'seen';
  return [{ id: project.id, path: project.main, standing, here: true }, ...rows];
}

/** The project that tori was started in is looked at in that working tree. */
export function projectDetails({ id, path, here }: ProjectRow, cwd: string): ProjectDetails {
  const found = statOf(path)?.isDirectory() ? findProject(here ? cwd : path) : undefined;
  const gone = found?.main !== path;
  const project = found && !gone ? found : { id, root: path, main: path };
  const checks = gone ? undefined : checkListFor(project.root);
  const checksFrom = !checks ? 'default' : ownCheckList(project, project.root) ? 'own' : 'proposed';
  return { project, gone, proposal: readProposal(project), checks: checks ?? DEFAULT_CHECKS, checksFrom };
}

export function requireCheckEditor(): void {
  requireRight('settings.change');
}

/** One command a line. */
export async function saveChecks(project: Project, text: string): Promise<void> {
  requireCheckEditor();
  const checks = [...new Set(text.split('\n').map((line) => line.trim()))].filter(Boolean);
  if (checks.length === 0) throw new ToriError('A check list needs at least one command.');
  const [key = project.main, ...others] = keysFor(project);
  await setChecks(key, checks);
  for (const other of others) await setChecks(other, undefined);
}

export async function resetChecks(project: Project): Promise<void> {
  requireCheckEditor();
  for (const key of keysFor(project)) await setChecks(key, undefined);
  // Otherwise a proposed list, or that of a folder above, would take over.
  if (checkListFor(project.root)) await setChecks(project.main, DEFAULT_CHECKS);
}

function setChecks(key: string, checks: readonly string[] | undefined): Promise<void> {
  return updateSettings(['verification', 'commands', key], checks);
}

/** The keys that stand for the project as the person wrote them, perhaps with `~`. The main working tree's come first. */
function keysFor({ main, root }: Project): string[] {
  let value = parseData(settingsFile(), readContent(settingsFile()).text ?? '{}');
  for (const key of ['verification', 'commands']) value = isFields(value) ? value[key] : undefined;
  const keys = isFields(value) ? Object.keys(value) : [];
  return [...new Set([main, root])].flatMap((folder) => keys.filter((key) => settingsPath(key) === folder));
}
