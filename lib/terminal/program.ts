// What starting a program needs, with or without a PTY.
import fs from 'node:fs';
import { constants } from 'node:os';
import path from 'node:path';
import { codeOf, messageOf, ToriError } from '../errors.ts';
import type { AgentOptions } from './agent-process.ts';
import { visible } from './sanitise.ts';

export const FORWARDED_SIGNALS = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGUSR1', 'SIGUSR2'] as const;

/** The program's path. Fails as a shell would: 127 for a program that is not there, 126 for one that cannot run. */
export function requireProgram({ command: [name = ''], env, cwd }: AgentOptions): string {
  const searched = !name.includes('/');
  const folders = searched ? (env.PATH ?? '/usr/bin:/bin').split(':') : [''];
  const found = folders
    .map((folder) => path.resolve(cwd, folder, name))
    .filter((file) => fs.existsSync(file) && !(searched && isFolder(file)));
  const runnable = found.find((file) => !isFolder(file) && allows(file, fs.constants.X_OK));
  if (runnable) {
    requireInterpreter(runnable, cwd);
    return runnable;
  }
  const [file] = found;
  if (file === undefined) {
    const advice = searched ? 'is not on PATH. Install it, or give its full path' : 'does not exist. Check the path';
    throw new ToriError(`"${visible(name)}" ${advice}.`, 127);
  }
  const problem = isFolder(file) ? 'is a folder. Name the program in it' : 'is not executable. Try chmod +x on it';
  throw new ToriError(`${visible(file)} ${problem}.`, 126);
}

/** Adds the descriptors that the arguments name, as `<(…)` does, to those that a child is given. Node would close them. */
export function withNamedDescriptors<Stream>(stdio: Stream[], command: string[]): (Stream | number | 'ignore')[] {
  const named = command
    .flatMap((word) => /(?:^|=)\/(?:dev|proc\/self)\/fd\/(\d{2,3})$/.exec(word)?.[1] ?? [])
    .map(Number)
    .filter((fd) => fs.existsSync(`/dev/fd/${fd}`));
  const length = Math.max(stdio.length - 1, ...named) + 1;
  return Array.from({ length }, (_, fd) => stdio[fd] ?? (named.includes(fd) ? fd : 'ignore'));
}

export function startFailure(file: string, error: unknown): ToriError {
  return new ToriError(`Cannot start ${visible(file)}: ${messageOf(error)}`, codeOf(error) === 'ENOENT' ? 127 : 126);
}

export function exitStatus(code: number | null, signal: NodeJS.Signals | null): number {
  return signal ? 128 + constants.signals[signal] : (code ?? 1);
}

function requireInterpreter(file: string, cwd: string): void {
  if (!allows(file, fs.constants.R_OK)) return;
  const head = Buffer.alloc(256);
  const fd = fs.openSync(file, 'r');
  const length = fs.readSync(fd, head);
  fs.closeSync(fd);
  const interpreter = /^#![ \t]*([^ \t\n]+)/.exec(head.toString('utf8', 0, length))?.[1];
  if (interpreter === undefined || fs.existsSync(path.resolve(cwd, interpreter))) return;
  throw new ToriError(`${visible(file)} needs ${visible(interpreter)}, which does not exist. Check its #! line.`, 126);
}

function isFolder(file: string): boolean {
  return fs.statSync(file).isDirectory();
}

function allows(file: string, mode: number): boolean {
  try {
    fs.accessSync(file, mode);
    return true;
  } catch {
    return false;
  }
}
