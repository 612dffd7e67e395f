import { existsSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { isAgentSettings } from '../agents/index.ts';
import { attempt } from '../errors.ts';
import { packageFile, packageRoot } from '../package-root.ts';
import { configPath, realPath, statePath } from '../paths.ts';
import { isSecretFile } from '../secrets/files.ts';
import type { Secrets } from '../secrets/values.ts';
import { loadSettings } from '../settings/settings.ts';
import type { Surroundings } from '../shell/facts.ts';
import { realFiles } from '../shell/file-view.ts';
import { realGitConfig } from '../shell/git-config.ts';
import { findProject, type Project } from '../trust/project.ts';
import { isTrusted } from '../trust/store.ts';

/** This machine, as the analysis sees it from a folder of the project. `scratch` adds temporary folders. */
export function surroundingsOf(
  project: Project,
  secrets: Secrets,
  scratch: string[] = [],
): (cwd: string) => Surroundings {
  // In a checkout of tori, only what runs is guarded, so that an agent can work on the source.
  const own = packageRoot.includes('/node_modules/') ? [packageRoot] : [packageFile('dist'), packageFile('hooks')];
  const projectAt = (folder: string): Project =>
    folder === project.root && isStillThere(project) ? project : findProject(folder);
  const fixed: Omit<Surroundings, 'cwd' | 'isSecret'> = {
    home: homedir(),
    project: project.root,
    temp: withRealPaths([tmpdir(), '/tmp', '/var/tmp', ...scratch]),
    env: { ...process.env },
    toriPaths: withRealPaths([configPath(), statePath(), ...own, ...process.argv.slice(1, 2)]),
    privatePaths: withRealPaths([statePath('snapshots'), statePath('runs')]),
    files: realFiles,
    gitConfig: realGitConfig(process.env, projectAt),
    isAgentSettings,
    isTrusted: (folder) => isTrusted(projectAt(folder)),
  };
  return (cwd) => {
    const { patterns } = loadSettings().secretWatch;
    return { ...fixed, cwd, isSecret: (file) => isSecretFile(file, patterns) || secrets.holdsToken(file) };
  };
}

/** Whether the project's top still has a repository of its own, behind no link. That takes a fifth of the system calls of finding it. */
function isStillThere({ root, commonDir }: Project): boolean {
  const own = `${root}/.git`;
  return (
    commonDir === own &&
    attempt(() => realpathSync.native(`${own}/HEAD`)) === `${own}/HEAD` &&
    !existsSync(`${own}/commondir`)
  );
}

function withRealPaths(paths: string[]): string[] {
  return [...new Set(paths.flatMap((each) => [each, realPath(each)]))];
}
