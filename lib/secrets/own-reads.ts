// The kernel does not say who opened a file. So while any tori reads a secret file, an empty file in one shared folder
// says so, and each session sees it come and go in order with the opens.
import fs from 'node:fs';
import { statOf } from '../files.ts';
import { statePath } from '../paths.ts';

/** What git, ssh and gh read to log in. */
export const LOGINS = 'logins';
const LOGIN_FILE = /\/((\.ssh|gh)\/[^/]+|\.git-credentials|git\/credentials|\.netrc)$/;

let made = 0;

/** For a session that watches. Undefined if it cannot be had, which costs only a mark too many. */
export function signFolder(): string | undefined {
  const folder = statePath('reading');
  try {
    if (!fs.existsSync(folder)) fs.mkdirSync(folder, 0o700);
  } catch {
    // Another session may just have made it.
  }
  return fs.existsSync(folder) ? folder : undefined;
}

/** Says that tori reads this, a file's own subject or `LOGINS`, until the function that it gives is called. */
export function signRead(subject: string): () => void {
  const sign = statePath('reading', `${subject}.${process.pid}.${made++}`);
  try {
    fs.writeFileSync(sign, '', { mode: 0o600 });
  } catch {
    // With no folder, no session has ever watched.
    return () => {};
  }
  return () => fs.rmSync(sign, { force: true });
}

export function signedRead(file: string, read: () => string): string {
  const takeDown = signRead(subjectOf(file));
  try {
    return read();
  } finally {
    takeDown();
  }
}

/** By its inode, since a watch follows the file and not its name. */
export function subjectOf(file: string): string {
  const stats = statOf(file);
  return `${stats?.dev}-${stats?.ino}`;
}

export function signCovers(sign: string, subject: string | undefined, names: Iterable<string>): boolean {
  const [read] = sign.split('.');
  return read === LOGINS ? [...names].some((name) => LOGIN_FILE.test(name)) : read === subject;
}

/** Takes a sign down if the process that put it up was killed. */
export function clearIfLeft(sign: string): boolean {
  if (fs.existsSync(`/proc/${sign.split('.')[1]}`)) return false;
  fs.rmSync(statePath('reading', sign), { force: true });
  return true;
}
