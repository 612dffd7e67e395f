import { isUtf8 } from 'node:buffer';
import path from 'node:path';
import { isGarbled, readRegular, statOf } from '../files.ts';
import { expandHome, realPath } from '../paths.ts';
import { parseConfig, type Setting } from './config-syntax.ts';
import { commonDirOf, locate } from './layout.ts';

const MOST_FILES = 100;
const MOST_SETTINGS = 20_000;
const LONGEST_KEY = 1000;

/** Where these lead depends on git's version, its install or its process. Only an old git reads a tab as a space. */
export const UNCERTAIN_PATH: RegExp = /^(~[^/]|%\(prefix\)|:\(|\/(proc|dev)\/)|[\t\r]/;

export interface OwnSetting extends Setting {
  file: string;
}

/** Everything that a repository's own config could say, on any branch. */
export interface OwnConfig {
  settings: OwnSetting[];
  /** Files whose settings are not known, and why. */
  unread: { file: string; problem: string }[];
  /** Every file that was looked for, there or not. */
  files: Set<string>;
}

/** Reads a git directory's config, following every include whatever its condition. */
export function readOwnConfig(gitDir: string, mayRead: (realFile: string) => boolean = () => true): OwnConfig {
  const config: OwnConfig = { settings: [], unread: [], files: new Set() };
  const read = (file: string): void => {
    if (config.files.has(file)) return;
    config.files.add(file);
    const refuse = (problem: string): void => void config.unread.push({ file, problem });
    if (!statOf(file)) return isGarbled(file) ? refuse('has a path that is not UTF-8') : undefined;
    if (config.files.size > MOST_FILES) return refuse(`is one of over ${MOST_FILES} included files`);
    if (!mayRead(realPath(file))) return refuse('lies outside the folder');
    const { bytes = Buffer.alloc(0), problem } = readRegular(file);
    if (problem) return refuse(problem);
    const settings = bytes.includes(0) ? undefined : parseConfig(bytes.toString());
    if (!settings) return refuse('is not valid git config');
    if (config.settings.length + settings.length > MOST_SETTINGS) return refuse(`has over ${MOST_SETTINGS} settings`);
    if (settings.some(({ key }) => key.length > LONGEST_KEY))
      return refuse(`has a key of over ${LONGEST_KEY} characters`);
    // A name or a path that is not UTF-8 could be neither overridden nor followed. A person's name may be anything.
    const garbled = ({ key, value }: Setting): boolean => !key.startsWith('user.') && isGarbled(`${key}${value}`);
    if (!isUtf8(bytes) && settings.some(garbled)) return refuse('is not UTF-8');
    for (const { key, value } of settings) {
      config.settings.push({ key, value, file });
      if (!value || !/^include(if\..*)?\.path$/s.test(key)) continue;
      if (UNCERTAIN_PATH.test(value)) refuse(`includes ${value}, which only git can locate`);
      else read(included(value, file));
    }
  };
  read(path.join(commonDirOf(gitDir), 'config'));
  read(path.join(gitDir, 'config.worktree'));
  return config;
}

export function lastValue(settings: Setting[], key: string): string | undefined {
  return settings.findLast((setting) => setting.key === key)?.value;
}

/** The last name is kept as written, since an include in a linked file is relative to the link. */
function included(value: string, from: string): string {
  const written = expandHome(value);
  return path.join(locate(path.dirname(from), path.dirname(written)), path.basename(written));
}
