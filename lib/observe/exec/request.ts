// Reads what a waiting process is about to start out of its memory.
import { accessSync, constants, readlinkSync, statSync } from 'node:fs';
import path from 'node:path';
import { codeOf } from '../../errors.ts';
import type { Start } from '../hookless/start.ts';
import { type Notification, SYS } from './kernel.ts';
import { Memory } from './memory.ts';

/** A process that waits in an exec. `start` is a text when what it would start could not be read. */
export interface Held {
  id: bigint;
  pid: number;
  start: (Start & { setuid: boolean }) | string;
}

/** The launcher has installed the filter. */
export interface Begun {
  listener: number;
  agent: number;
}

/** Each is matched against the file as it was named and its arguments, joined by NULs. */
export interface Patterns {
  /** These go on at once. */
  harmless: RegExp;
  /** So do these, and the main thread hears of them afterwards. */
  noted: RegExp;
}

export interface Noted {
  pid: number;
  file: string;
  argv: string[];
}

const AT_FDCWD = -100;
const SETUID = 0o4000;

/**
 * Undefined when the exec is harmless, or bound to fail, as for each miss of a search through PATH.
 * Throws when it cannot be read.
 */
export function readRequest(
  { pid, call, args }: Notification,
  patterns?: Patterns,
): Exclude<Held['start'], string> | Noted | undefined {
  const [first = 0n, second = 0n, third = 0n] = args;
  const [folder, name, list] =
    call === SYS.execve ? [AT_FDCWD, first, second] : [Number(BigInt.asIntN(32, first)), second, third];
  const memory = new Memory(pid);
  const written = memory.string(name);
  if (patterns) {
    const [file, argv] = [written.toString(), memory.strings(list)];
    const line = `${file}\0${argv.join('\0')}`;
    if (patterns.harmless.test(line)) return undefined;
    if (patterns.noted.test(line)) return { pid, file, argv };
  }
  const base = folder === AT_FDCWD ? `/proc/${pid}/cwd` : `/proc/${pid}/fd/${folder}`;
  // The file is looked up as the process would: it may have another root, and has descriptors of its own.
  const own = written.toString('latin1').replace(/^\/(proc\/(thread-)?self|dev(?=\/fd\/))/, `/proc/${pid}`);
  const inProc = own.startsWith('/proc/');
  const lookup = inProc ? own : own.startsWith('/') ? `/proc/${pid}/root${own}` : own ? `${base}/${own}` : base;
  const mode =
    modeOfProgram(Buffer.from(lookup, 'latin1')) ?? (own.startsWith('/') ? modeOfProgram(written) : undefined);
  if (mode === undefined) return undefined;
  const cwd = readlinkSync(`/proc/${pid}/cwd`);
  const from = folder === AT_FDCWD ? cwd : readlinkSync(base);
  const file = /^\/proc\/\d+\/(exe|fd\/\d+)$/.test(own) ? readlinkSync(own) : path.resolve(from, written.toString());
  return { pid, file, argv: memory.strings(list), cwd, setuid: (mode & SETUID) !== 0 };
}

function modeOfProgram(file: Buffer): number | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
    accessSync(file, constants.X_OK);
    return stats.mode;
  } catch (error) {
    if (['ENOTDIR', 'EACCES', 'ELOOP', 'ENAMETOOLONG'].includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}
