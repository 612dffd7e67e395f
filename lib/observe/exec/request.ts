// Reads what a waiting process is about to start out of its memory.
import { accessSync, closeSync, constants, openSync, readlinkSync, readSync, statSync } from 'node:fs';
import path from 'node:path';
import { codeOf } from '../../errors.ts';
import type { Start } from '../hookless/start.ts';
import { type Notification, SYS } from './kernel.ts';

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

const PAGE = 4096n;
const AT_FDCWD = -100;
/** More than the kernel itself accepts for one exec. */
const MOST_PAGES = 8192;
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
  const descriptor = openSync(`/proc/${pid}/mem`, 'r');
  try {
    const memory = new Memory(descriptor);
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
  } finally {
    closeSync(descriptor);
  }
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

class Memory {
  private readonly pages = new Map<bigint, Buffer>();

  constructor(private readonly descriptor: number) {}

  strings(list: bigint): string[] {
    const found: string[] = [];
    for (let at = list, pointer; list !== 0n && (pointer = this.from(at).readBigUInt64LE()) !== 0n; at += 8n) {
      found.push(this.string(pointer).toString());
    }
    return found;
  }

  string(address: bigint): Buffer {
    const part = this.from(address);
    const end = part.indexOf(0);
    return end >= 0 ? part.subarray(0, end) : Buffer.concat([part, this.string(address + BigInt(part.length))]);
  }

  /** The bytes from the address to the end of its page. */
  private from(address: bigint): Buffer {
    const start = address - (address % PAGE);
    let page = this.pages.get(start);
    if (!page) {
      page = Buffer.allocUnsafe(Number(PAGE));
      if (this.pages.size > MOST_PAGES || readSync(this.descriptor, page, 0, page.length, start) < page.length) {
        throw new Error('its arguments cannot be read');
      }
      this.pages.set(start, page);
    }
    return page.subarray(Number(address - start));
  }
}
