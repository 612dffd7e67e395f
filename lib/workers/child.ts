// Runs tori for a supervisor, in a process group that ends with either of them.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageFile } from '../package-root.ts';
import { kill, killTree } from '../processes/kill.ts';
import { exitStatus } from '../terminal/program.ts';
import { startWatchdog } from '../terminal/watchdog.ts';
import type { OutputLog } from './output.ts';
import type { Report } from './session-side.ts';

const GRACE_MS = 5000;
/** A program that has left the group may hold the output open for good. */
const DRAIN_MS = 2000;

export interface Child {
  /** Settles once its output is stored. */
  exited: Promise<number>;
  onReport(listener: (report: Report) => void): void;
  stop(): void;
}

export function startTori(args: string[], cwd: string, env: Record<string, string>, output: OutputLog): Child {
  const child = fork(packageFile('dist/tori.cjs'), args, {
    cwd,
    env: { ...process.env, PWD: cwd, ...env },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  const { pid } = child;
  const watchdog = pid === undefined ? undefined : startWatchdog(-pid);
  const captured = Promise.all([child.stdout, child.stderr].map((stream) => output.capture(stream as Readable)));
  const reported = new Promise((resolve) => child.once('disconnect', resolve));
  const signalGroup = (signal: NodeJS.Signals): void => void (pid !== undefined && kill(-pid, signal));
  let force: NodeJS.Timeout | undefined;

  return {
    exited: once(child, 'exit').then(async ([code, signal]) => {
      clearTimeout(force);
      // What the agent left running has no gate any more.
      if (args[0] === 'wrap') signalGroup('SIGKILL');
      watchdog?.dismiss();
      await Promise.race([Promise.all([captured, reported]), sleep(DRAIN_MS)]);
      return exitStatus(code, signal);
    }),
    onReport: (listener) => void child.on('message', listener),
    stop() {
      if (pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
      signalGroup('SIGTERM');
      force ??= setTimeout(() => killTree(pid), GRACE_MS);
    },
  };
}
