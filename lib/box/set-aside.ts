// No mount can guard a file that is not there, so one that has appeared is put where nothing looks.
import { spawn } from 'node:child_process';
import { renameSync } from 'node:fs';
import type { Socket } from 'node:net';
import path from 'node:path';
import { SYSTEM_PATH, tildify } from '../paths.ts';
import { holdsAnything } from './placeholders.ts';

// The second round comes after the watchdog has ended the agent by force.
const AFTER_DEATH = `
read -r _ && exit
for pause in 2 0; do
  for place; do [ -z "$(find "$place" ! -type d -size +0)" ] || mv "$place" "$place.from-box-$$-$pause"; done
  sleep $pause
done`;

/** Gives what the person should be told. */
export function setAside(places: string[]): string[] {
  return places
    .filter((place) => holdsAnything(place))
    .map((place) => {
      const aside = `${place}.from-box-${Date.now()}`;
      renameSync(place, aside);
      return `${tildify(place)} appeared while the box ran, and could run a program outside it. It is now ${path.basename(aside)}.`;
    });
}

/** Leaves a shell that does the same if tori is killed. Gives a function that dismisses it. */
export function setAsideIfKilled(places: string[]): () => void {
  if (places.length === 0) return () => {};
  const shell = spawn('/bin/sh', ['-c', AFTER_DEATH, 'tori-box', ...places], {
    cwd: '/',
    env: { PATH: SYSTEM_PATH },
    stdio: ['pipe', 'ignore', 'ignore'],
    // A worker's whole group is ended with its tori.
    detached: true,
  });
  for (const handle of [shell, shell.stdin as Socket]) handle.on('error', () => {}).unref();
  return () => void shell.stdin.write('\n');
}
