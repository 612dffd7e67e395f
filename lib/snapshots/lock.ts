// flock(2), because the kernel lets go of it however its holder dies.
import fs from 'node:fs';
import { constants } from 'node:os';
import { ToriError } from '../errors.ts';
import { cFunction, errno } from '../libc.ts';

const MODES = { shared: 1, exclusive: 2 };
const NO_WAIT = 4;
const POLL_MS = 10;

const flock = cFunction('int flock(int, int)');

/** Locks an open file until it is closed. False when someone else still holds it after `waitMs`. */
export function lock(descriptor: number, mode: keyof typeof MODES, waitMs: number = 0): boolean {
  for (let waited = 0; flock(descriptor, MODES[mode] | NO_WAIT) !== 0; waited += POLL_MS) {
    if (errno() !== constants.errno.EWOULDBLOCK) {
      throw new ToriError("tori's state folder cannot be locked. Point XDG_STATE_HOME at a local disk.");
    }
    if (waited >= waitMs) return false;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
  }
  return true;
}

/** Whether some process holds the file exclusively. */
export function isHeld(file: string): boolean {
  const descriptor = fs.openSync(file, 'r');
  try {
    return !lock(descriptor, 'shared');
  } finally {
    fs.closeSync(descriptor);
  }
}
