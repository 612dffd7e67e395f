import fs from 'node:fs';
import path from 'node:path';
import { quote } from 'shell-quote';
import type { Environment } from '../agents/adapter.ts';
import { isProgram } from '../files.ts';
import { packageFile } from '../package-root.ts';
import { makeFolder } from '../stored/files.ts';
import type { Project } from '../trust/project.ts';
import { searchPath, SHIM_FOLDER } from './locate.ts';
import { GATED_SERVERS } from './servers.ts';

/**
 * The change to an agent's environment that sends the servers it starts by itself through the trust gate.
 * A trusted project gets it too, since trust may be revoked, and the agent may open a clone.
 */
export function serverShims(run: { project: Project; runFolder: string; env: Environment }): Environment {
  const { project, runFolder, env } = run;
  const folders = [...new Set(searchPath([], env.PATH ?? ''))];
  const present = [...GATED_SERVERS.keys()].filter((program) =>
    folders.some((folder) => isProgram(`${folder || '.'}/${program}`)),
  );
  if (present.length === 0) return {};
  const shims = path.join(runFolder, SHIM_FOLDER);
  makeFolder(shims);
  for (const program of present) {
    const gate = quote([process.execPath, packageFile('dist/server-shim.js'), project.root, program]);
    fs.writeFileSync(path.join(shims, program), `#!/bin/sh\nexec ${gate} "$@"\n`, { mode: 0o700 });
  }
  return { PATH: `${shims}:${env.PATH}` };
}
