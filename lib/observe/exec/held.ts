// What can be done to a process while it waits in an exec.
import { closeSync, constants, openSync, write } from 'node:fs';
import { promisify } from 'node:util';
import { kill } from '../../processes/kill.ts';
import { MARKER_FD } from '../hookless/start.ts';
import { close, IOCTL, ioctl, SYS, syscall } from './kernel.ts';

export function isPending(listener: number, id: bigint): boolean {
  return ioctl(listener, IOCTL.isValid, BigUint64Array.of(id)) === 0;
}

/** The process is ended, since a failed exec would be retried along PATH, and crashes agents that do not expect it. */
export async function refuse(pid: number, message: string): Promise<void> {
  await tell(pid, message);
  kill(pid);
}

/** Writes to the process's stderr, which is where its agent looks. A socket can only be borrowed, not opened. */
export async function tell(pid: number, message: string): Promise<void> {
  const handle = syscall(SYS.pidfdOpen, pid, 0, 0);
  let stderr = syscall(SYS.pidfdGetfd, handle, 2, 0);
  close(handle);
  try {
    if (stderr < 0)
      stderr = openSync(
        `/proc/${pid}/fd/2`,
        constants.O_WRONLY | constants.O_APPEND | constants.O_NOCTTY | constants.O_NONBLOCK,
      );
    await promisify(write)(stderr, `${message}\n`);
  } catch {
    // It has no stderr. The reason is still in the audit log.
  }
  close(stderr);
}

export function addMarker(listener: number, id: bigint, file: string): void {
  const SET_NUMBER = 1;
  const marker = openSync(file, 'r');
  const request = new Uint32Array(BigUint64Array.of(id, 0n, 0n).buffer);
  request.set([SET_NUMBER, marker, MARKER_FD], 2);
  ioctl(listener, IOCTL.addFd, request);
  closeSync(marker);
}
