import path from 'node:path';
import { isWithin } from '../paths.ts';
import type { Project } from '../trust/project.ts';

export interface Nearest<T> {
  /** The key in the settings. */
  key: string;
  value: T;
}

/** The paths by which the settings may know a folder: its own, and its twin's in the main working tree. */
export function namesOf(project: Project, folder: string): string[] {
  const inside = isWithin(folder, project.root) ? folder : project.root;
  return [...new Set([inside, path.join(project.main, path.relative(project.root, inside))])];
}

/** The value under the deepest key that holds `folder`, so that a nested project's wins over its parent's. */
export function nearest<E, T>(
  entries: Record<string, E>,
  folder: string,
  pick: (entry: E) => T | undefined,
): Nearest<T> | undefined {
  for (let key = folder; ; key = path.dirname(key)) {
    const entry = entries[key];
    const value = entry === undefined ? undefined : pick(entry);
    if (value !== undefined) return { key, value };
    if (key === '/') return undefined;
  }
}

/** The same for a folder of a project. A key within the worktree comes first, and one above it last. */
export function nearestInProject<E, T>(
  entries: Record<string, E>,
  project: Project,
  folder: string,
  pick: (entry: E) => T | undefined,
): Nearest<T> | undefined {
  const [own, twin] = namesOf(project, folder).map((name) => nearest(entries, name, pick));
  return own && isWithin(own.key, project.root) ? own : (twin ?? own);
}
