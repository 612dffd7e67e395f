// inotify(7), read only on demand: a watch that nobody asks about costs no CPU.
import { getSystemErrorName } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import { cFunction, errno } from '../libc.ts';

export const IN = {
  ACCESS: 0x1,
  MODIFY: 0x2,
  ATTRIB: 0x4,
  CLOSE_WRITE: 0x8,
  CLOSE_NOWRITE: 0x10,
  OPEN: 0x20,
  MOVED_FROM: 0x40,
  MOVED_TO: 0x80,
  CREATE: 0x100,
  DELETE: 0x200,
  DELETE_SELF: 0x400,
  MOVE_SELF: 0x800,
  Q_OVERFLOW: 0x4000,
  IGNORED: 0x8000,
  ONLYDIR: 0x1000000,
  DONT_FOLLOW: 0x2000000,
  EXCL_UNLINK: 0x4000000,
} as const;

export interface InotifyEvent {
  watch: number;
  mask: number;
  /** The name in a watched folder, one character a byte. Empty when the event is about the watched path itself. */
  name: string;
}

export interface Inotify {
  descriptor: number;
  /** The watch's number, the same for the same file. Throws an error with a `code`: ENOSPC is the watch limit. */
  add(path: string | Buffer, mask: number): number;
  /** Every event so far. An event is queued before the call that causes it returns. */
  drain(): InotifyEvent[];
  close(): void;
}

const NONBLOCK_CLOEXEC = 0x80800;
const HEADER = 16;
const FEW_WATCHES = 2000;
const FREED_MS = 50;

const init = cFunction('int inotify_init1(int)');
const addWatch = cFunction('int inotify_add_watch(int, const void *, uint32_t)');
const removeWatch = cFunction('int inotify_rm_watch(int, int)');
const read = cFunction('int read(int, void *, size_t)');
const close = cFunction('int close(int)');

/** Undefined where there is no inotify. Throws EMFILE when the user has no instance left. */
export function openInotify(): Inotify | undefined {
  if (process.platform !== 'linux') return undefined;
  const descriptor = checked(init(NONBLOCK_CLOEXEC));
  const buffer = Buffer.allocUnsafeSlow(64 * 1024);
  /** Watches are numbered in order, from 1. */
  let latest = 0;
  return {
    descriptor,
    add(path, mask) {
      const watch = checked(addWatch(descriptor, Buffer.concat([Buffer.from(path), Buffer.of(0)]), mask));
      latest = Math.max(latest, watch);
      return watch;
    },
    drain() {
      const events: InotifyEvent[] = [];
      for (let length; (length = read(descriptor, buffer, buffer.length)) > 0;) {
        for (let at = 0, end; at < length; at = end) {
          end = at + HEADER + buffer.readUInt32LE(at + 12);
          const name = buffer.toString('latin1', at + HEADER, Math.min(end, buffer.indexOf(0, at + HEADER)));
          events.push({ watch: buffer.readInt32LE(at), mask: buffer.readUInt32LE(at + 4), name });
        }
        // The kernel fills the buffer when it has more. Stopping here keeps a busy writer from holding us for ever.
        if (length < buffer.length / 2) break;
      }
      return events;
    },
    close() {
      if (!isMainThread || latest > FEW_WATCHES) return void close(descriptor);
      // Closing waits 5 to 20 ms for the kernel to free the watches. Once they are removed, it does that meanwhile.
      for (let watch = 1; watch <= latest; watch++) removeWatch(descriptor, watch);
      setTimeout(close, FREED_MS, descriptor).unref();
    },
  };
}

function checked(result: number): number {
  if (result >= 0) return result;
  const code = getSystemErrorName(-errno());
  throw Object.assign(new Error(`inotify failed with ${code}`), { code });
}
