// The box on macOS, for an agent without a sandbox of its own.
import { spawnSync } from 'node:child_process';
import type { Builder } from './box.ts';
import { pathsWith, type Walls } from './walls.ts';

const SANDBOX_EXEC = '/usr/bin/sandbox-exec';
const RULES = {
  write: (place: string) => `(allow file-read-data file-write* ${place})`,
  read: (place: string) => `(allow file-read-data ${place}) (deny file-write* ${place})`,
  none: (place: string) =>
    `(deny file-read-data file-write* ${place}) (deny network-outbound (remote unix-socket ${place}))`,
};

export const seatbelt: Builder = {
  obstacle(walls) {
    const { status, stderr } = spawnSync(SANDBOX_EXEC, ['-p', profileOf(walls), '/usr/bin/true'], { encoding: 'utf8' });
    return status === 0
      ? undefined
      : `Seatbelt does not work here (${stderr?.trim()}). It cannot start inside another sandbox`;
  },
  prefix: (walls) => [SANDBOX_EXEC, '-p', profileOf(walls)],
};

/** The last rule that matches decides, and the walls come outermost first. */
export function profileOf(walls: Walls): string {
  const text = (file: string): string => `"${file.replace(/["\\]/g, '\\$&')}"`;
  return [
    '(version 1) (allow default) (deny file-write*) (deny appleevent-send) (deny lsopen)',
    '(allow file-write* (regex #"^/dev/(null|zero|ptmx|tty.*|fd/.*|dtracehelper)$"))',
    ...[...walls].map(([file, access]) => RULES[access](`(subpath ${text(file)})`)),
    ...pathsWith(walls, 'write').map((folder) => `(deny file-write-unlink (literal ${text(folder)}))`),
  ].join('\n');
}
