// Journals live in sessions/<project>/<id>.jsonl, so that listing them opens none.
import fs from 'node:fs';
import { ToriError } from '../errors.ts';
import { sha256 } from '../hash.ts';
import { statePath, tildify } from '../paths.ts';
import { namesIn } from '../stored/files.ts';

const EXTENSION = '.jsonl';

export interface SessionInfo {
  id: string;
  file: string;
  /** When its journal was last written, in milliseconds since 1970. */
  updated: number;
}

/** One project's sessions, or everyone's, newest first. */
export function listSessions(project?: { id: string }): SessionInfo[] {
  return sessionsIn(project ? [projectFolder(project.id)] : projectFolders(), '');
}

/** The session with that id or start of an id, in any project. Without one, this project's latest. */
export function findSession(idOrPrefix: string | undefined, project: { id: string; root: string }): SessionInfo {
  if (idOrPrefix === undefined) {
    const [latest] = listSessions(project);
    if (latest) return latest;
    throw new ToriError(noSessionsIn(project));
  }
  const found = idOrPrefix ? sessionsIn(projectFolders(), idOrPrefix.toLowerCase()) : [];
  if (!found[0]) throw new ToriError(`No session has the id "${idOrPrefix}". \`tori sessions --all\` lists them.`);
  if (found.length === 1) return found[0];
  const some = found.slice(0, 5).map(({ id }) => id);
  throw new ToriError(`${found.length} sessions start with "${idOrPrefix}" (${some.join(', ')}). Type more of the id.`);
}

export function noSessionsIn(project?: { root: string }): string {
  const where = project ? ` in ${tildify(project.root)}` : '';
  return `No sessions${where} yet. Start one with \`tori wrap <agent>\`, or bring in past ones with \`tori import\`.`;
}

/** The session with exactly this id, if it still exists. */
export function sessionById(id: string): SessionInfo | undefined {
  return sessionsIn(projectFolders(), id + EXTENSION)[0];
}

export function journalFile(projectId: string, id: string): string {
  return `${projectFolder(projectId)}/${id}${EXTENSION}`;
}

/** Any text as a short name that is safe in a path. */
export function fileNameFor(text: string): string {
  return sha256(text).slice(0, 24);
}

function projectFolder(projectId: string): string {
  return statePath('sessions', fileNameFor(projectId));
}

function projectFolders(): string[] {
  const top = statePath('sessions');
  return namesIn(top).map((name) => `${top}/${name}`);
}

function sessionsIn(folders: string[], prefix: string): SessionInfo[] {
  const sessions: SessionInfo[] = [];
  for (const folder of folders) {
    for (const name of namesIn(folder)) {
      if (!name.endsWith(EXTENSION) || !name.startsWith(prefix)) continue;
      const file = `${folder}/${name}`;
      const stats = fs.statSync(file, { throwIfNoEntry: false });
      if (stats?.size) sessions.push({ id: name.slice(0, -EXTENSION.length), file, updated: stats.mtimeMs });
    }
  }
  return sessions.sort((a, b) => b.updated - a.updated);
}
