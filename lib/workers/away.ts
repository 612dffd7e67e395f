// Being away is one file, so it holds at once for every session, also a suspended one or one that starts later.
import fs from 'node:fs';
import { statePath } from '../paths.ts';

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
  if (!away) return fs.rmSync(awayFile(), { force: true });
  fs.mkdirSync(statePath(), { recursive: true, mode: 0o700 });
  if (!isAway()) fs.writeFileSync(awayFile(), '{"version":1}\n', { mode: 0o600 });
}
