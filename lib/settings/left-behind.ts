import { existsSync } from 'node:fs';
import { isWithin, tildify } from '../paths.ts';
import { pathsOf } from '../stored/places.ts';
import { loadSettings, settingsFile } from './settings.ts';

/** A project's limits are kept under its path, and moving it must not lift them. Says what to mend. */
export function limitsLeftBehind(root: string): string | undefined {
  const { projects } = loadSettings();
  if (projects[root]) return undefined;
  for (const [key, { box = 'off', agents, accounts }] of Object.entries(projects)) {
    if ((box === 'off' && !agents && !accounts) || existsSync(key)) continue;
    const former = pathsOf(root).find((path) => path !== root && (isWithin(path, key) || isWithin(key, path)));
    if (former)
      return `This project was moved from ${tildify(former)}, and its limits are still under "${tildify(key)}" in ${tildify(settingsFile())}. Change that path, or remove the entry.`;
  }
  return undefined;
}
