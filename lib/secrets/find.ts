import { closeSync, constants, fstatSync, openSync, readdirSync, readFileSync, type Dirent } from 'node:fs';
import path from 'node:path';
import { HOME_SECRETS, mayHoldToken } from './files.ts';

const LARGEST_FILE = 256 * 1024;
const OTHERS_CODE = /^(\.git|node_modules|site-packages|\.?venv|__pycache__|target|\.next|\.cache|\.tox|Pods|Library)$/;

/** The folders under the home folder in which tools keep credentials. */
export function credentialFolders(home: string): string[] {
  // Keychains are encrypted, and the system opens them all the time.
  const listed = HOME_SECRETS.filter((entry) => entry.startsWith('.')).map((entry) => path.dirname(`${entry}x`));
  return [...new Set(['', '.ssh', '.cargo', '.gem', '.terraform.d', ...listed])].map((name) => path.join(home, name));
}

/** Whether a folder of this name is the project's own, and not dependencies or a cache. */
export function isOwnFolder(name: string): boolean {
  return !OTHERS_CODE.test(name);
}

/** What a folder holds. Links count as files, so a walk never follows one. */
export function listFolder(folder: string): { files: string[]; folders: string[] } {
  let entries: Dirent[] = [];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch {
    // A folder that is gone or closed to us holds nothing that the agent could read.
  }
  const paths = (some: Dirent[]): string[] => some.map(({ name }) => `${folder}/${name}`);
  return {
    files: paths(entries.filter((entry) => !entry.isDirectory())),
    folders: paths(entries.filter((entry) => entry.isDirectory() && isOwnFolder(entry.name))),
  };
}

/** The text of a small regular file, or nothing. It never waits on a FIFO. */
export function readSmallFile(file: string): string {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = fstatSync(descriptor);
    return stats.isFile() && stats.size <= LARGEST_FILE ? readFileSync(descriptor, 'utf8') : '';
  } catch {
    return '';
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Whether a package manager's settings hold a token itself, and not just the name of a variable. */
export function hasToken(file: string, text: string): boolean {
  return mayHoldToken(file) && /(_auth|_?authToken|_password|AuthIdent)["']? *[=:] *["']?[^\s"'$]/i.test(text);
}
