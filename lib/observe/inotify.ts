// inotify(7), read only on demand: a watch that nobody asks about costs no CPU.
import { getSystemErrorName } from 'node:util';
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

const init = cFunction('int inotify_init1(int)');
const addWatch = cFunction('int inotify_add_watch(int, const void *, uint32_t)');
const read = cFunction('int read(int, void *, size_t)');
const close = cFunction('int close(int)');

/** Undefined where there is no inotify. Throws EMFILE when the user has no instance left. */
export function openInotify(): Inotify | undefined {
  if (process.platform !== 'linux') return undefined;
  const descriptor = checked(init(NONBLOCK_CLOEXEC));
  const buffer = Buffer.allocUnsafeSlow(64 * 1024);
  return {
    descriptor,
    add: (path, mask) => checked(addWatch(descriptor, Buffer.concat([Buffer.from(path), Buffer.of(0)]), mask)),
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
    close: () => void close(descriptor),
  };
}

function checked(result: number): number {
  if (result >= 0) return result;
  const code = getSystemErrorName(-errno());
  throw Object.assign(new Error(`inotify failed with ${code}`), { code });
}
