// Which paths get which access, for one agent in one project.
import { existsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import type { Adapter, Environment } from '../agents/adapter.ts';
import { ADAPTERS } from '../agents/index.ts';
import { ToriError } from '../errors.ts';
import { configPath, isWithin, realPath, statePath, tildify } from '../paths.ts';
import { nearestInProject } from '../project/nearest.ts';
import { settingsPath } from '../settings/read-shape.ts';
import { loadSettings } from '../settings/settings.ts';
import type { Surroundings } from '../shell/facts.ts';
import { makeFolder } from '../stored/files.ts';
import { holdsHome, type Project } from '../trust/project.ts';
import { homeCredentials, serviceSockets } from './credentials.ts';
import { gitPlaces } from './git-places.ts';
import { type Access, accessTo, buildWalls, type Walls } from './walls.ts';

/** Read-only with the rest of the home folder, unless one is a link into the project. */
const START_UP_FILES = [
  ...['.profile', '.bashrc', '.bash_profile', '.bash_login', '.bash_logout', '.bash_aliases'],
  ...['.zshenv', '.zprofile', '.zshrc', '.zlogin', '.zlogout', '.config/fish', '.gitconfig', '.config/git'],
];
const XDG_FOLDERS = {
  XDG_CONFIG_HOME: '.config',
  XDG_DATA_HOME: '.local/share',
  XDG_STATE_HOME: '.local/state',
  XDG_CACHE_HOME: '.cache',
};

export interface Site {
  adapter: Adapter;
  /** The agent's name, after which a program's own folders are usually called. */
  name: string;
  project: Project;
  runFolder: string;
  surroundings: Surroundings;
}

export interface Plan {
  walls: Walls;
  /** Places from which git or the agent would take code, which do not exist and could be made. */
  unguarded: string[];
}

export function planBox(site: Site): Plan {
  const { adapter, project, runFolder, surroundings } = site;
  const { env, toriPaths, isSecret } = surroundings;
  if (holdsHome(project.root)) {
    throw new ToriError(
      `A box around ${tildify(project.root)} would leave your whole home folder writable. Start in a project's folder.`,
    );
  }
  const wishes = new Map<string, Access>();
  const wish = (access: Access, files: string[]): void => files.forEach((file) => wishes.set(realPath(file), access));
  /** It must not uncover what lies in a hidden folder. */
  const freeze = (files: string[]): void =>
    wish(
      'read',
      files.filter((file) => accessTo(wishes, realPath(file)) === 'write'),
    );
  const own = ownFolders(site);
  const isOwn = (file: string): boolean => own.some((folder) => isWithin(file, folder));
  const others = ADAPTERS.filter((each) => each !== adapter);

  const temp = [tmpdir(), '/tmp', '/var/tmp'].filter((folder) => !holdsHome(realPath(folder)));
  wish('write', [...temp, ...(adapter.sandbox ? [] : own)]);
  wish('none', [
    ...homeCredentials(env, isSecret).filter((file) => !isOwn(file) && !isWithin(realPath(file), project.root)),
    ...others.flatMap((other) => [other.account(env), ...(other.logins?.(env) ?? [])]),
    ...serviceSockets(env),
  ]);
  // A folder whose .git merely points at a repository has no claim on it.
  wish('write', [project.root, project.id, ...extraWritable(project)]);

  const git = gitPlaces(project, env);
  const guardFiles = ADAPTERS.flatMap((each) => each.guardFiles).filter((name) => !adapter.rewrites?.includes(name));
  const bases = [project.root, surroundings.cwd, homedir(), path.dirname(configPath())];
  const guarded = [
    ...bases.flatMap((base) => guardFiles.map((name) => path.join(base, name))),
    ...movedGuardFiles(adapter, guardFiles, env),
  ];
  freeze([
    ...git,
    ...toriPaths,
    path.join(project.root, '.tori'),
    ...START_UP_FILES.map((name) => path.join(homedir(), name)),
    ...guarded.filter(existsSync),
  ]);
  wish('none', [statePath()]);
  wish('read', [runFolder]);

  const walls = buildWalls(wishes);
  const inGit = (place: string): boolean => project.id !== project.root && isWithin(place, project.id);
  const codeFolders = adapter.sandbox ? [] : guarded.filter((place) => place.endsWith('/') && isOwn(place));
  const places = new Set([...git.filter(inGit), ...codeFolders.map((folder) => path.resolve(folder))]);
  return { walls, unguarded: [...places].filter((place) => !existsSync(place)) };
}

/** An agent with an adapter may be starting for the first time, and could not make its folder from inside. */
function ownFolders({ adapter, name, surroundings: { env } }: Site): string[] {
  const home = homedir();
  const usual = Object.entries(XDG_FOLDERS).map(([variable, folder]) =>
    path.resolve(home, env[variable] || folder, name),
  );
  const named = [path.join(home, `.${name}`), ...usual];
  if (!ADAPTERS.includes(adapter)) return named.filter((folder) => !GENERAL.test(path.basename(folder)));
  const declared = [adapter.account(env), ...(adapter.state?.(env) ?? [])];
  if (!adapter.sandbox) for (const folder of declared) makeFolder(folder);
  return [...declared, ...named];
}

/** Programs that only start an agent. Their folders hold code that runs outside the box. */
const GENERAL = /^\.?(|\.|npm|npx|node|bun|deno|yarn|pnpm|uvx?|pipx|python[\d.]*|\w{0,2}sh|fish|env|git|docker|tori)$/;

/** A variable may have moved the agent's folder, and its hooks with it. */
function movedGuardFiles(adapter: Adapter, guardFiles: string[], env: Environment): string[] {
  const usual = `${path.relative(homedir(), adapter.account({}))}/`;
  const inside = guardFiles.filter((name) => name.startsWith(usual));
  return inside.map((name) => path.join(adapter.account(env), name.slice(usual.length)));
}

function extraWritable(project: Project): string[] {
  const listed = nearestInProject(loadSettings().projects, project, project.root, (entry) => entry.boxWritable);
  return (listed?.value ?? []).map((written) => {
    const folder = settingsPath(written) ?? path.resolve(project.main, written);
    if (holdsHome(folder))
      throw new ToriError(`boxWritable names ${written}, which holds your whole home folder. Name less.`);
    return folder;
  });
}
