import path from 'node:path';
import { ToriError } from '../errors.ts';
import { statOf } from '../files.ts';
import { findProject, type Project } from './project.ts';

/** The project of a folder that the person named. A mistyped name must not stand for the project around it. */
export function namedProject(folder: string): Project {
  const stats = statOf(folder);
  if (stats?.isDirectory()) return findProject(folder);
  throw new ToriError(
    `${path.resolve(folder)} ${stats ? 'is not a folder' : 'does not exist'}. Name a project's folder.`,
    2,
  );
}
