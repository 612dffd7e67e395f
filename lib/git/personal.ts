import { spawnSync } from 'node:child_process';
import type { Environment } from '../agents/adapter.ts';
import { stampOf } from '../files.ts';
import type { Setting } from './config-syntax.ts';

const PATIENCE_MS = 2000;

/** Gives the person's own settings (system, global and environment): in general, or as they apply to a git directory. */
export type PersonalConfig = (gitDir?: string) => Setting[];

export function personalConfig(env: Environment): PersonalConfig {
  const listings = new Map<string, Listing>();
  const current = (gitDir: string): Setting[] | undefined => {
    let listing = listings.get(gitDir);
    if (!listing || [...listing.stamps].some(([file, stamp]) => stampOf(file) !== stamp)) listing = list(gitDir, env);
    if (listing) listings.set(gitDir, listing);
    return listing?.settings;
  };
  return (gitDir) => {
    const general = current('/dev/null') ?? [];
    return (gitDir && general.some(({ key }) => key.startsWith('includeif.')) && current(gitDir)) || general;
  };
}

interface Listing {
  settings: Setting[];
  stamps: Map<string, string>;
}

/** Git itself is asked, since only it knows where its system config is. Listing runs nothing. */
function list(gitDir: string, env: Environment): Listing | undefined {
  const { stdout, status } = spawnSync('git', ['config', '--list', '--show-scope', '--show-origin', '-z'], {
    cwd: '/',
    env: { ...env, GIT_DIR: gitDir, GIT_CONFIG: undefined, GIT_COMMON_DIR: undefined, GIT_WORK_TREE: undefined },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: PATIENCE_MS,
  });
  if (status !== 0) return undefined;
  const listing: Listing = { settings: [], stamps: new Map() };
  for (const [, scope, origin = '', key = '', value] of stdout.matchAll(
    /([^\0]*)\0([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g,
  )) {
    if (scope === 'local' || scope === 'worktree') continue;
    listing.settings.push({ key, value });
    const file = origin.replace(/^file:/, '');
    if (file !== origin && !listing.stamps.has(file)) listing.stamps.set(file, stampOf(file));
  }
  return listing;
}
