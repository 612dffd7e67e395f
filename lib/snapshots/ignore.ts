// Git's view of a path, worked out in process: whether it is tracked, and whether it is ignored.
import { homedir } from 'node:os';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { namesIn, readRegular, stampOf, statOf, textOf } from '../files.ts';
import { parseConfig } from '../git/config-syntax.ts';
import { lastValue, readOwnConfig } from '../git/config.ts';
import { commonDirOf, gitDirIn } from '../git/layout.ts';
import { configPath, expandHome, isWithin } from '../paths.ts';
import type { Project } from '../trust/project.ts';
import { hasStats, scanIndex } from './git-index.ts';
import { toRaw } from './raw-path.ts';

type Repository = Pick<Project, 'root' | 'gitDir'>;

/** Whether git ignores an absolute path. Without git, `.gitignore` files still count. */
export function isIgnored(project: Repository, file: string, isFolder: boolean = false): boolean {
  return matchesIgnore(project, file, isFolder) && !isTracked(project, file);
}

/** The same for many files at one moment: what holds for a whole folder is worked out once. */
export function ignoreChecker(project: Repository): (file: string) => boolean {
  const folders = new Map<string, (name: string) => boolean>();
  return (file) => {
    const folder = path.dirname(file);
    let check = folders.get(folder);
    if (!check) {
      const matches = patternsFor(project, folder);
      let holdsTracked: boolean | undefined;
      const tracks = (name: string): boolean =>
        (holdsTracked ??= gitDirIn(folder) !== undefined || isTracked(project, folder)) &&
        isTracked(project, `${folder}/${name}`);
      folders.set(folder, (check = (name) => matches(name) && !tracks(name)));
    }
    return check(path.basename(file));
  };
}

/** Whether the patterns match, though a tracked file is not ignored for all that. */
export function matchesIgnore(project: Repository, file: string, isFolder: boolean): boolean {
  return patternsFor(project, path.dirname(file))(path.basename(file) + (isFolder ? '/' : ''));
}

/** Whether the index holds the path, or anything below it. */
export function isTracked(project: Repository, file: string): boolean {
  const { root, gitDir } = repositoryOf(project, path.dirname(file));
  if (!gitDir) return false;
  const [names, name] = [trackedNames(gitDir), toRaw(path.relative(root, file))];
  return names.includes(`\0${name}\0`) || names.includes(`\0${name}/`);
}

/** Whether a file has the stat data that the index noted for it, which is how git knows that it is unchanged. */
export function isAsStaged(project: Repository, file: string): boolean {
  const { root, gitDir } = repositoryOf(project, path.dirname(file));
  const [stats, index] = [statOf(file, { follow: false }), statOf(`${gitDir}/index`)];
  if (!gitDir || !stats || !index || stats.ctimeNs >= index.mtimeNs) return false;
  const [bytes = Buffer.of(), wanted] = [readRegular(`${gitDir}/index`, 1000).bytes, toRaw(path.relative(root, file))];
  let same = false;
  scanIndex(bytes, (name, from, to) => (same ||= name === wanted && hasStats(bytes.subarray(from, to), stats)));
  return same;
}

/** The project, or the submodule or nested clone within it that holds the folder. */
export function repositoryOf(project: Repository, folder: string): Repository {
  for (let root = folder; isWithin(root, project.root) && root !== '/'; root = path.dirname(root)) {
    const gitDir = gitDirIn(root);
    if (gitDir) return { root, gitDir };
  }
  return { root: project.root };
}

/** One string, since a set of a large repository's names takes ten times the memory. */
function trackedNames(gitDir: string): string {
  return cached(`index ${gitDir}`, [`${gitDir}/index`], () => {
    const [joined, names]: [string[], string[]] = [[], []];
    // Joining as it goes lets each name die young, which keeps the heap small.
    const add = (name: string): unknown => names.push(name) < 500 || joined.push(names.splice(0).join('\0'));
    const read = (file: string): boolean | undefined =>
      scanIndex(readRegular(`${gitDir}/${file}`, 1000).bytes ?? Buffer.of(), add)?.split;
    if (read('index')) for (const file of namesIn(gitDir)) if (file.startsWith('sharedindex.')) read(file);
    return ['', ...joined, ...names, ''].join('\0');
  });
}

/** Tells whether the patterns match a name in the folder. */
function patternsFor(project: Repository, folder: string): (name: string) => boolean {
  if (!isWithin(folder, project.root)) return () => false;
  const repository = repositoryOf(project, folder);
  if (repository.root !== project.root && isIgnored(project, repository.root, true)) return () => true;
  const [matcher, prefix] = [matcherFor(repository, folder), path.relative(repository.root, folder)];
  return (name) => matcher.ignores(prefix ? `${prefix}/${name}` : name);
}

function matcherFor({ root, gitDir }: Repository, folder: string): Ignore {
  const { excludes, ignorecase } = settingsOf(root, gitDir);
  const nested: string[] = [];
  for (let each = folder; each.length > root.length; each = path.dirname(each)) nested.unshift(`${each}/.gitignore`);
  const top = [...excludes, `${root}/.gitignore`];
  const present = nested.filter(stampOf);
  const options = { ignorecase, allowRelativePaths: true };
  const rules = cached(`rules ${ignorecase} ${top} ${present}`, [...top, ...present], () =>
    ignore(options).add([
      ...top.flatMap(patternsIn),
      ...present.flatMap((file) => patternsIn(file).map(under(path.relative(root, path.dirname(file))))),
    ]),
  );
  // A matcher remembers every path that it was asked about, so only its rules are kept.
  return ignore(options).add(rules);
}

/** The person's own file of patterns, which `core.excludesFile` names. */
export function excludesFileOf({ root, gitDir }: Project): string {
  return settingsOf(root, gitDir).excludes[0] ?? '';
}

/** The files of patterns that lie outside the working tree, weakest first. */
function settingsOf(root: string, gitDir: string | undefined): { excludes: string[]; ignorecase: boolean } {
  const userFolder = path.join(configPath(), '../git');
  const global = process.env.GIT_CONFIG_GLOBAL;
  const configs = global ? [global] : [`${userFolder}/config`, path.join(homedir(), '.gitconfig')];
  const common = gitDir && commonDirOf(gitDir);
  return cached(`settings ${root} ${configs}`, [...configs, ...(common ? [`${common}/config`] : [])], () => {
    const settings = [
      ...configs.flatMap((file) => parseConfig(textOf(file) ?? '') ?? []),
      ...(gitDir ? readOwnConfig(gitDir).settings : []),
    ];
    const user = path.resolve(root, expandHome(lastValue(settings, 'core.excludesfile') ?? `${userFolder}/ignore`));
    return {
      excludes: common ? [user, `${common}/info/exclude`] : [user],
      ignorecase: /^(true|yes|on|1)$/i.test(lastValue(settings, 'core.ignorecase') ?? ''),
    };
  });
}

function patternsIn(file: string): string[] {
  const lines = (textOf(file) ?? '').replace(/^\ufeff/, '').split(/\r?\n/);
  return lines.filter((line) => line.trim() !== '' && !line.startsWith('#'));
}

/** Rewrites a nested file's pattern as the top folder would have to say it. */
function under(folder: string): (pattern: string) => string {
  const prefix = `/${folder.replace(/[\\*?[]/g, '\\$&')}/`;
  return (pattern) => {
    const [, not, rest = ''] = /^(!?)(.*)$/s.exec(pattern) ?? [];
    return `${not}${prefix}${rest.trimEnd().slice(0, -1).includes('/') ? rest.replace(/^\//, '') : `**/${rest}`}`;
  };
}

const cache = new Map<string, { stamp: string; value: unknown }>();

function cached<Value>(key: string, files: string[], make: () => Value): Value {
  const stamp = files.map(stampOf).join();
  if (cache.get(key)?.stamp !== stamp) cache.set(key, { stamp, value: make() });
  return cache.get(key)?.value as Value;
}
