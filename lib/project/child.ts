import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { treeOf } from '../processes/family.ts';
import { kill } from '../processes/kill.ts';
import { exitStatus, startFailure } from '../terminal/program.ts';

const SIGNALS = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const;
const GRACE_MS = 2000;

export interface Child {
  process: ChildProcess;
  /** Its exit code, or 128 plus the signal's number. */
  exited: Promise<number>;
  /** Ends it and everything that it started, by force if need be. */
  stop(): Promise<void>;
}

/**
 * Starts a program that tori stands in for: signals sent to tori reach it, and its exit is tori's.
 * It leads a process group of its own, so that its children get them too, unless that would cost it the terminal.
 */
export function startChild(file: string, args: string[], options: SpawnOptions): Child {
  const grouped = options.stdio !== 'inherit' || !hasControllingTerminal();
  const send = (signal: NodeJS.Signals): void => {
    for (const pid of child.pid === undefined ? [] : grouped ? [-child.pid] : treeOf(child.pid)) kill(pid, signal);
  };
  // The terminal itself sends Ctrl-C and Ctrl-\ to a program in tori's group.
  const relay = (signal: NodeJS.Signals): void => {
    if (grouped || signal === 'SIGTERM' || signal === 'SIGHUP') send(signal);
  };
  // First, since a signal in between would end tori and leave the program running.
  for (const signal of SIGNALS) process.on(signal, relay);
  const child = spawn(file, args, { ...options, detached: grouped });
  const exited = new Promise<number>((resolve, reject) => {
    child.once('error', (error) => reject(startFailure(file, error)));
    child.once('exit', (code, signal) => resolve(exitStatus(code, signal)));
  }).finally(() => SIGNALS.forEach((signal) => process.off(signal, relay)));

  async function stop(): Promise<void> {
    if (child.pid === undefined) return;
    const pids = grouped ? [-child.pid] : treeOf(child.pid);
    for (const pid of pids) kill(pid, 'SIGTERM');
    await Promise.race([exited, setTimeout(GRACE_MS, undefined, { ref: false })]);
    for (const pid of pids) kill(pid, 'SIGKILL');
  }
  return { process: child, exited, stop };
}

function hasControllingTerminal(): boolean {
  try {
    fs.closeSync(fs.openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return false;
  }
}
