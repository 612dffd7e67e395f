import path from 'node:path';
import { isProgram } from '../files.ts';
import { configPath, isWithin, realPath } from '../paths.ts';
import { holdsHome, type Project } from '../trust/project.ts';
import type { Server } from './servers.ts';

export const SHIM_FOLDER = 'server-shims';

/** The folders on PATH, without tori's shims and without any that an untrusted project fills. */
export function searchPath(untrusted: Project[], variable: string = process.env.PATH ?? ''): string[] {
  return variable.split(':').filter((folder) => {
    if (path.basename(folder) === SHIM_FOLDER) return false;
    // A relative entry means whatever folder the server is in at the time.
    return untrusted.length === 0 || (path.isAbsolute(folder) && !belongsTo(untrusted, folder));
  });
}

/** The user's own copy on PATH, else the one that tori installed. Never one that an untrusted project supplies. */
export function locateServer(server: Server, untrusted: Project[]): string | undefined {
  const own = searchPath(untrusted).map((folder) => path.resolve(folder, server.program));
  return own.find((file) => isProgram(file) && !belongsTo(untrusted, file)) ?? [installedPath(server)].find(isProgram);
}

/** A link to the program in the version that was installed last. */
export function installedPath({ name, program }: Server): string {
  return configPath('servers', name, program);
}

/** An editor started in the home folder or in `/` does not make the user's own programs a project's. */
export function belongsTo(projects: Project[], file: string): boolean {
  const folders = projects.flatMap(({ root, main }) => [root, main]).filter((folder) => !holdsHome(folder));
  return [path.resolve(file), realPath(file)].some((name) => folders.some((folder) => isWithin(name, folder)));
}
