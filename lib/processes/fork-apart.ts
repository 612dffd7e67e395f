import { type ChildProcess, fork } from 'node:child_process';
import { packageFile } from '../package-root.ts';

/** Starts one of tori's launchers to outlive this process, and lets go of it once `talk` has settled. */
export async function forkApart<Result>(
  name: string,
  args: string[],
  talk: (child: ChildProcess) => Promise<Result>,
): Promise<Result> {
  const child = fork(packageFile(`dist/${name}.js`), args, {
    cwd: '/',
    detached: true,
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  try {
    return await talk(child);
  } finally {
    if (child.connected) child.disconnect();
    child.unref();
  }
}
