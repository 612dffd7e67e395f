import fs from 'node:fs';
import { tildify } from '../paths.ts';
import type { Child } from '../project/child.ts';
import { findProject, type Project } from '../trust/project.ts';
import { isTrusted } from '../trust/store.ts';
import type { Server } from './servers.ts';

/** How often trust is looked at. A look is a few `stat` calls. */
export const POLL_MS = 200;

/** The server's exit code. It is stopped, with all that it started, when one of `needs` loses its trust. */
export async function supervise(
  child: Child,
  needs: Project[],
  { program }: Server,
  tell: (text: string) => void,
): Promise<number> {
  let stopped: Promise<void> | undefined;
  const timer = setInterval(() => {
    // A folder that was moved or removed takes its code with it.
    const revoked = needs.find((project) => fs.existsSync(project.root) && !isTrustedNow(project));
    if (!revoked) return;
    clearInterval(timer);
    tell(`${program} was stopped, because ${tildify(revoked.main)} is no longer trusted.`);
    stopped = child.stop();
  }, POLL_MS);
  const code = await child.exited.finally(() => clearInterval(timer));
  await stopped;
  return stopped ? 126 : code;
}

/** The folder may have become another project since it was found, as by `git init`. */
export function isTrustedNow({ root }: Project): boolean {
  return isTrusted(findProject(root));
}
