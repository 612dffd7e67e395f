// The terminal calls that Node lacks. Line settings are only copied and compared, so their layout does not matter here.
import { cFunction } from '../libc.ts';

const tcgetattr = cFunction('int tcgetattr(int, void *)');
const tcsetattr = cFunction('int tcsetattr(int, int, void *)');
const cfmakeraw = cFunction('void cfmakeraw(void *)');
const tcgetpgrp = cFunction('int tcgetpgrp(int)');
const getpgrp = cFunction('int getpgrp()');
const tcdrain = cFunction('int tcdrain(int)');
const ioctl = cFunction('int ioctl(int, unsigned long, ...)');
const fcntl = cFunction('int fcntl(int, int, ...)');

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
