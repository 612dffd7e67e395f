import path from 'node:path';
import * as v from 'valibot';
import { configPath } from '../paths.ts';
import { readStore, type Store, updateStore } from '../settings/json-store.ts';
import { coversFoldersBelow, fingerprint, isNewborn, submodulesOf } from './identity.ts';
import type { Project } from './project.ts';

export type Standing = 'trusted' | 'revoked' | 'seen';

export interface KnownProject {
  id: string;
  /** The main working tree. */
  path: string;
  /** `replaced`: it was trusted, but what is at the path now is something else, or nothing. */
  standing: Standing | 'replaced';
  /** When it got that standing, in ISO 8601. */
  since: string;
}

const ENTRY = v.object({
  path: v.string(),
  standing: v.picklist(['trusted', 'revoked', 'seen']),
  since: v.string(),
  fingerprint: v.string(),
  /** The id of the project with which a submodule was trusted. */
  partOf: v.optional(v.string()),
});
type Entry = v.InferOutput<typeof ENTRY>;
type Entries = Record<string, Entry>;

export const trustFile = (): string => configPath('trusted.json');

const STORE: Store<{ projects: Entries }> = {
  file: trustFile,
  version: 1,
  schema: v.object({ projects: v.record(v.string(), ENTRY) }),
  empty: { projects: {} },
};

/** A few `stat` calls, so a change is seen at once. A damaged store trusts nothing. */
export function isTrusted(project: Project): boolean {
  return grantFor(project, readStore(STORE).data.projects) !== undefined;
}

/** What is wrong with the store, naming the file and the line. */
export function trustDamage(): string | undefined {
  return readStore(STORE).damaged;
}

/** Trusted projects, and untrusted ones that were seen or revoked, by path. */
export function listProjects(): KnownProject[] {
  return Object.entries(readStore(STORE).data.projects)
    .filter(([, entry]) => !entry.partOf)
    .map(([id, entry]): KnownProject => {
      const replaced = entry.standing === 'trusted' && !entry.fingerprint.startsWith(fingerprint({ id }));
      return { id, path: entry.path, standing: replaced ? 'replaced' : entry.standing, since: entry.since };
    })
    .sort((a, b) => (a.path < b.path ? -1 : Number(a.path > b.path)));
}

/** Trusts the project with all its worktrees, and the submodules that are checked out now. */
export async function trustProject(project: Project): Promise<void> {
  const submodules = submodulesOf(project);
  await updateStore(STORE, ({ projects }) => {
    record(projects, project, 'trusted');
    for (const submodule of submodules) record(projects, submodule, 'trusted', project.id);
  });
}

/** Gives the paths that lost their trust: none when the project had none, or the folder above that it came from. */
export async function revokeProject(project: Project): Promise<string[]> {
  return updateStore(STORE, ({ projects }) => {
    const paths: string[] = [];
    // An entry counts even if its folder is gone, or is no longer the one that was trusted.
    const stale = Object.keys(projects).filter((id) => id === project.id || projects[id]?.path === project.main);
    for (const id of stale) paths.push(...revoke(projects, id));
    for (let id; (id = grantFor(project, projects));) paths.push(...revoke(projects, id));
    return [...new Set(paths)];
  });
}

export async function revokeAll(): Promise<string[]> {
  return updateStore(STORE, ({ projects }) =>
    Object.keys(projects).flatMap((id) => (projects[id]?.partOf ? [] : revoke(projects, id))),
  );
}

/** Remembers an untrusted project for the list. */
export async function noteProject(project: Project): Promise<void> {
  if (readStore(STORE).data.projects[project.id]) return;
  await updateStore(STORE, ({ projects }) => {
    if (!projects[project.id]) record(projects, project, 'seen');
  });
}

/** The id of the entry that makes the project trusted. */
function grantFor(project: Project, entries: Entries): string | undefined {
  const holds = (each: Pick<Project, 'id' | 'commonDir'>): boolean =>
    entries[each.id]?.standing === 'trusted' && entries[each.id]?.fingerprint === fingerprint(each);
  if (holds(project)) return project.id;
  if (project.gitDir) return holds({ id: project.main }) && isNewborn(project) ? project.main : undefined;
  for (let id = path.dirname(project.id); id !== '/'; id = path.dirname(id)) {
    if (holds({ id }) && coversFoldersBelow(id)) return id;
  }
  return undefined;
}

function record(entries: Entries, project: Project, standing: Standing, partOf?: string): void {
  const since = new Date().toISOString();
  const { id, main } = project;
  entries[id] = { ...entries[id], path: main, standing, since, fingerprint: fingerprint(project), partOf };
}

function revoke(entries: Entries, id: string): string[] {
  const entry = entries[id];
  if (entry?.standing !== 'trusted') return [];
  Object.assign(entry, { standing: 'revoked', since: new Date().toISOString() });
  for (const [part, { partOf }] of Object.entries(entries)) if (partOf === id) revoke(entries, part);
  return [entry.path];
}
