// Folders of links to hooks/shim.sh. Thousands of links take long to make, so they are kept between runs.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { packageFile } from '../../package-root.ts';
import { statePath } from '../../paths.ts';
import { listFolder } from '../../secrets/find.ts';

const KEEP_MS = 30 * 24 * 3600 * 1000;

/** The names of the programs on a PATH. */
export function programsOn(searchPath: string): Set<string> {
  const folders = [...new Set(searchPath.split(':'))].filter((folder) => path.isAbsolute(folder));
  return new Set(folders.flatMap((folder) => listFolder(folder).files.map((file) => path.basename(file))));
}

/** Makes `link` lead to a folder with a shim for each name. The link goes with the run, and the shims off PATH with it. */
export function linkShims(link: string, names: Iterable<string>): void {
  const shim = packageFile('hooks/shim.sh');
  const sorted = [...new Set(names)].sort();
  const store = statePath('shims', 'v1');
  const folder = path.join(
    store,
    createHash('sha256')
      .update([shim, ...sorted].join('\0'))
      .digest('hex')
      .slice(0, 32),
  );
  if (fs.existsSync(folder)) fs.utimesSync(folder, new Date(), new Date());
  else {
    fs.mkdirSync(store, { recursive: true, mode: 0o700 });
    removeUnused(store);
    const draft = fs.mkdtempSync(`${folder}-`);
    // On a disk that ignores letter case, two names may be one.
    for (const name of sorted) if (!fs.existsSync(`${draft}/${name}`)) fs.symlinkSync(shim, `${draft}/${name}`);
    try {
      fs.renameSync(draft, folder);
    } catch (error) {
      fs.rmSync(draft, { recursive: true });
      if (!fs.existsSync(folder)) throw error;
    }
  }
  fs.symlinkSync(folder, link);
}

function removeUnused(store: string): void {
  for (const folder of listFolder(store).folders) {
    const used = fs.statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - used > KEEP_MS) fs.rmSync(folder, { recursive: true, force: true });
  }
}
