// Linux's numbers for seccomp user notification and pidfds, on the two architectures that tori supports.
import { cFunction } from '../../libc.ts';

const X64 = {
  audit: 0xc000003e,
  execve: 59,
  execveat: 322,
  seccomp: 317,
  sendmsg: 46,
  prctl: 157,
  ppoll: 271,
  ioctl: 16,
  gettid: 186,
  tgkill: 234,
};
const ARM64 = {
  audit: 0xc00000b7,
  execve: 221,
  execveat: 281,
  seccomp: 277,
  sendmsg: 211,
  prctl: 167,
  ppoll: 73,
  ioctl: 29,
  gettid: 178,
  tgkill: 131,
};

export const SYS = { ...(process.arch === 'arm64' ? ARM64 : X64), pidfdOpen: 434, pidfdGetfd: 438 };
export const IOCTL = {
  receive: 0xc0502100,
  send: 0xc0182101,
  addFd: 0x40182103,
  setFlags: 0x40082104,
  isValid: 0x40082102,
  info: 0xc040ff0b,
};
/** SPEC_ALLOW, NEW_LISTENER and WAIT_KILLABLE_RECV, without which a signal would break off a waiting exec. */
export const FILTER_FLAGS = 0x4 | 0x8 | 0x20;
export const CLOEXEC = 0x80000;
export const AT_FDCWD = -100;
export const PAGE = 4096;
export const ENOENT = 2;
export const ENOTDIR = 20;
export const ENOTTY = 25;
export const POLLIN = 0x1;
export const POLLHUP = 0x10;

export const ioctl = cFunction('int ioctl(int, unsigned long, void *)');
export const syscall = cFunction('long syscall(long, long, long, long)');
export const close = cFunction('int close(int)');
const cPoll = cFunction('int poll(void *, unsigned long, int)');

/** An exec that waits for tori's answer. */
export interface Notification {
  id: bigint;
  pid: number;
  /** The descriptor from which a relative name starts, if not the working folder. */
  folder?: number;
  /** The addresses of the file's name and of the list of arguments. */
  name: number;
  list: number;
}

/**
 * Traps `execve` and `execveat` only: a signal can fail any trapped call, and `open` is made far too often to risk that.
 * An exec that shows `pass` as a fourth argument is let by.
 */
export function execFilter(pass: number): Buffer {
  const [LOAD, EQUALS, RETURN] = [0x20, 0x15, 0x06];
  const program = [
    [LOAD, 0, 0, 4],
    [EQUALS, 0, 3, SYS.audit],
    [LOAD, 0, 0, 0],
    [EQUALS, 2, 0, SYS.execve],
    [EQUALS, 1, 0, SYS.execveat],
    [RETURN, 0, 0, 0x7fff0000],
    [LOAD, 0, 0, 40],
    [EQUALS, 0, 1, pass],
    [RETURN, 0, 0, 0x7fff0000],
    [RETURN, 0, 0, 0x7fc00000],
  ] as const;
  return Buffer.from(
    Uint32Array.from(program.flatMap(([code, yes, no, k]) => [code | (yes << 16) | (no << 24), k])).buffer,
  );
}

const goOn = BigUint64Array.of(0n, 0n, 1n << 32n);

/** Lets a waiting exec go on. */
export function proceed(listener: number, id: bigint): void {
  goOn[0] = id;
  ioctl(listener, IOCTL.send, goOn);
}

/** What can be said of the descriptor now, as `POLL` bits. */
export function eventsOn(descriptor: number): number {
  const request = Int32Array.of(descriptor, POLLIN);
  cPoll(request, 1, 0);
  return (request[1] ?? 0) >>> 16;
}
