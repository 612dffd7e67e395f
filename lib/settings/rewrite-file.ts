import path from 'node:path';
import lockfile from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';
import { codeOf, messageOf, ToriError } from '../errors.ts';
import { realPath, tildify } from '../paths.ts';
import { makeFolder } from '../stored/files.ts';
import { readContent } from './read-file.ts';

/** Waits longer than a lock takes to go stale, so that one left by a killed process is taken over. */
const LOCK = {
  realpath: false,
  stale: 10_000,
  retries: { retries: 400, minTimeout: 5, maxTimeout: 50, randomize: true },
};

/** Replaces a file's text in one step, under a lock. A link stays a link, and an unreadable file is left alone. */
export async function rewriteFile(file: string, change: (text: string | undefined) => string): Promise<void> {
  try {
    makeFolder(path.dirname(file));
    const target = realPath(file);
    const release = await lockfile.lock(target, LOCK);
    try {
      const { text, damaged } = readContent(file);
      if (damaged) throw new ToriError(damaged);
      const changed = change(text);
      if (changed !== text) await writeFileAtomic(target, changed, { mode: 0o600 });
    } finally {
      await release();
    }
  } catch (error) {
    if (!codeOf(error)) throw error;
    throw new ToriError(
      `Cannot write ${tildify(file)} (${messageOf(error)}). It is unchanged. Check the folder's permissions and free space.`,
    );
  }
}
