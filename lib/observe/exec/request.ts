// Reads what a waiting process is about to start out of its memory.
import { accessSync, constants, readlinkSync, statSync } from 'node:fs';
import path from 'node:path';
import { codeOf } from '../../errors.ts';
import type { Start } from '../hookless/start.ts';
import { AT_FDCWD, type Notification, SYS } from './kernel.ts';
import { Memory } from './memory.ts';
import { tagOf } from './tag.ts';

const SETUID = 0o4000;
const OWN_PROC = /^\/(proc\/(thread-)?self|dev(?=\/fd\/))/;

/** From the kernel's `seccomp_notif`. */
export function readNotification(fields: DataView): Notification {
  const isPlain = fields.getInt32(16, true) === SYS.execve;
  const folder = isPlain ? AT_FDCWD : fields.getInt32(32, true);
  const pointer = (at: number): number => fields.getUint32(at, true) + fields.getUint16(at + 4, true) * 2 ** 32;
  return {
    id: fields.getBigUint64(0, true),
    pid: fields.getUint32(8, true),
    folder: folder === AT_FDCWD ? undefined : folder,
    name: pointer(isPlain ? 32 : 40),
    list: pointer(isPlain ? 40 : 48),
  };
}

/** Each part is read only when it is wanted, and throws when it cannot be. */
export class Request {
  private readonly memory: Memory;
  /** The file as the process named it, one character a byte. */
  private readonly written: string;
  /** Where the process would find it: it may have another root, and has descriptors of its own. */
  private readonly lookup: string;
  private words: string[] | undefined;

  constructor(private readonly notification: Notification) {
    const { pid, folder, name } = notification;
    this.memory = new Memory(pid);
    this.written = this.memory.string(name);
    const own = this.written.replace(OWN_PROC, `/proc/${pid}`);
    const base = folder === undefined ? `/proc/${pid}/cwd` : `/proc/${pid}/fd/${folder}`;
    if (own.startsWith('/')) this.lookup = own.startsWith('/proc/') ? own : `/proc/${pid}/root${own}`;
    else this.lookup = own ? `${base}/${own}` : base;
  }

  get name(): string {
    return textOf(this.written);
  }

  get argv(): string[] {
    return (this.words ??= this.memory.strings(this.notification.list).map(textOf));
  }

  start(): Start {
    const { pid, folder } = this.notification;
    const cwd = readlinkSync(`/proc/${pid}/cwd`);
    const from = folder === undefined ? cwd : readlinkSync(`/proc/${pid}/fd/${folder}`);
    const isLink = /^\/proc\/\d+\/(exe|fd\/\d+)$/.test(this.lookup);
    const file = isLink ? readlinkSync(this.lookup) : path.resolve(from, this.name);
    return { pid, file, argv: this.argv, cwd, tag: tagOf(pid) };
  }

  /** Undefined when the file is none that can be started. */
  program(): { setuid: boolean } | undefined {
    const { lookup, written } = this;
    const mode =
      modeOfProgram(bytesOf(lookup)) ?? (written.startsWith('/') ? modeOfProgram(bytesOf(written)) : undefined);
    return mode === undefined ? undefined : { setuid: (mode & SETUID) !== 0 };
  }
}

function bytesOf(raw: string): Buffer {
  return Buffer.from(raw, 'latin1');
}

function textOf(raw: string): string {
  return bytesOf(raw).toString();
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
