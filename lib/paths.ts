import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

/** The `PATH` of tori's own shells, on which a project has put nothing. The last folder is NixOS's. */
export const SYSTEM_PATH = '/usr/bin:/bin:/run/current-system/sw/bin';

/** A file in tori's settings folder, or the folder itself. */
export function configPath(...parts: string[]): string {
  return ownPath('XDG_CONFIG_HOME', '.config', parts);
}

/** A file in tori's state folder (journals, snapshots, the audit log), or the folder itself. */
export function statePath(...parts: string[]): string {
  return ownPath('XDG_STATE_HOME', '.local/state', parts);
}

/** Whether `file` is `folder` or lies under it, comparing whole segments of two absolute, normalised paths. */
export function isWithin(file: string, folder: string): boolean {
  return file.startsWith(folder) && (file.length === folder.length || file[folder.length] === '/' || folder === '/');
}

/** Follows links as far as the path exists, and keeps the rest as written. */
export function realPath(file: string): string {
  try {
    // Asked first because making an error costs several times as much.
    if (existsSync(file)) return realpathSync.native(file);
  } catch {
    // It has just gone.
  }
  const parent = path.dirname(file);
  return parent === file ? file : path.join(realPath(parent), path.basename(file));
}

/** Relative to the project when inside it, else absolute. */
export function projectRelative(file: string, root: string): string {
  return isWithin(file, root) ? file.slice(root.length).replace(/^\//, '') || '.' : file;
}

export function expandHome(file: string): string {
  return file.replace(/^~(?=\/|$)/, homedir);
}

/** The path with `~` for the home folder, for messages. */
export function tildify(file: string): string {
  const home = homedir();
  return home !== '/' && isWithin(file, home) ? `~${file.slice(home.length)}` : file;
}

function ownPath(variable: string, fallback: string, parts: string[]): string {
  const value = process.env[variable];
  return path.join(value && path.isAbsolute(value) ? value : `${homedir()}/${fallback}`, 'tori', ...parts);
}
