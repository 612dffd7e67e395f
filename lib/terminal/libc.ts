// The terminal calls that Node lacks. Line settings are only copied and compared, so their layout does not matter here.
import { createRequire } from 'node:module';

const koffi: typeof import('koffi') = createRequire(import.meta.url)('koffi');
const libc = koffi.load(null);
const tcgetattr = libc.func('tcgetattr', 'int', ['int', 'void *']);
const tcsetattr = libc.func('tcsetattr', 'int', ['int', 'int', 'void *']);
const cfmakeraw = libc.func('cfmakeraw', 'void', ['void *']);
const tcgetpgrp = libc.func('tcgetpgrp', 'int', ['int']);
const getpgrp = libc.func('getpgrp', 'int', []);
const tcdrain = libc.func('tcdrain', 'int', ['int']);
const ioctl = libc.func('int ioctl(int, unsigned long, ...)');
const fcntl = libc.func('int fcntl(int, int, ...)');

const TCSANOW = 0;
const F_DUPFD = 0;
const F_SETFD = 2;
const FD_CLOEXEC = 1;
const TIOCGWINSZ = process.platform === 'darwin' ? 0x40087468 : 0x5413;

export interface Size {
  cols: number;
  rows: number;
}

export interface WindowSize extends Size {
  width: number;
  height: number;
}

export function readSettings(fd: number): Buffer {
  const settings = Buffer.alloc(256);
  tcgetattr(fd, settings);
  return settings;
}

export function writeSettings(fd: number, settings: Buffer): void {
  tcsetattr(fd, TCSANOW, settings);
}

/** Unlike Node's raw mode, this also leaves output alone, so that no line feed gains a second carriage return. */
export function rawSettings(settings: Buffer): Buffer {
  const raw = Buffer.alloc(settings.length, settings);
  cfmakeraw(raw);
  return raw;
}

export function windowSize(fd: number): WindowSize {
  const fields = new Uint16Array(4);
  ioctl(fd, TIOCGWINSZ, 'void *', fields);
  const [rows = 0, cols = 0, width = 0, height = 0] = fields;
  return { rows, cols, width, height };
}

export function inBackground(fd: number): boolean {
  const owner = tcgetpgrp(fd);
  return owner > 0 && owner !== getpgrp();
}

export function closeOnExec(fd: number): number {
  fcntl(fd, F_SETFD, 'int', FD_CLOEXEC);
  return fd;
}

export function duplicate(fd: number): number {
  return closeOnExec(fcntl(fd, F_DUPFD, 'int', 3));
}

/** The kernel stops a background job that makes this call, and finishes the call after `fg`. */
export function waitForForeground(fd: number): void {
  tcdrain(fd);
}
