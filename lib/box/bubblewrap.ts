// The box on Linux, for an agent without a sandbox of its own.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { childrenOf } from '../processes/table.ts';
import { realPath } from '../paths.ts';
import { FORWARDED_SIGNALS } from '../terminal/program.ts';
import type { Builder } from './box.ts';
import { accessTo, pathsWith, type Walls } from './walls.ts';

const ENV = '/usr/bin/env';
const SIGNALS = FORWARDED_SIGNALS.join(',');
/** Without capabilities not even root can undo a mount. */
const BASE = ['--unshare-user', '--cap-drop', 'ALL', '--die-with-parent', '--ro-bind', '/', '/', '--dev', '/dev'];

export const bubblewrap: Builder = {
  obstacle(walls, needs) {
    const missing = ['bwrap', ...needs].find((name) => !locate(name, walls));
    if (missing) return `${missing} is not installed. Install ${missing === 'bwrap' ? 'bubblewrap' : missing}`;
    const [file = '', ...args] = around(walls, []);
    const { status, stderr } = spawnSync(file, [...args, '/bin/true'], { encoding: 'utf8', env: {} });
    if (status === 0) return undefined;
    return `bubblewrap does not work here (${stderr?.trim()}). It needs user namespaces, which a container or AppArmor may forbid`;
  },
  prefix(walls) {
    const mounts = [...walls].flatMap(([file, access]) => {
      if (access !== 'none') return [access === 'write' ? '--bind' : '--ro-bind', file, file];
      return isFolder(file) ? ['--tmpfs', file] : ['--ro-bind', '/dev/null', file];
    });
    const sealed = pathsWith(walls, 'none').flatMap((file) => (isFolder(file) ? ['--remount-ro', file] : []));
    return around(walls, [...mounts, ...sealed]);
  },
  agentBehind: (pid) => childrenOf(pid)[0] ?? pid,
};

/** bwrap stays as the agent's parent. It must outlive a signal that the agent handles. */
function around(walls: Walls, mounts: string[]): string[] {
  const bwrap = locate('bwrap', walls) ?? 'bwrap';
  return [ENV, `--ignore-signal=${SIGNALS}`, bwrap, ...BASE, ...mounts, '--', ENV, `--default-signal=${SIGNALS}`];
}

/** Never a copy that a boxed program could have left on PATH. */
function locate(name: string, walls: Walls): string | undefined {
  return (process.env.PATH ?? '')
    .split(':')
    .map((folder) => path.resolve(folder, name))
    .find((file) => existsSync(file) && accessTo(walls, realPath(file)) !== 'write');
}

function isFolder(file: string): boolean {
  return statSync(file).isDirectory();
}
