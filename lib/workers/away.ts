// Being away is one file, so it holds at once for every session, also a suspended one or one that starts later.
import fs from 'node:fs';
import { statePath } from '../paths.ts';
import { putJson } from '../stored/files.ts';

const awayFile = (): string => statePath('away.json');

export function isAway(): boolean {
  return fs.existsSync(awayFile());
}

/** When the person left, in milliseconds since 1970. */
export function awaySince(): number | undefined {
  const stats = fs.statSync(awayFile(), { throwIfNoEntry: false });
  return stats && Math.floor(stats.mtimeMs);
}

export function setAway(away: boolean): void {
  if (!away) fs.rmSync(awayFile(), { force: true });
  else if (!isAway()) putJson(awayFile(), {});
}
