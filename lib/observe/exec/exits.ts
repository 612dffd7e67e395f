import { processOf } from '../../processes/table.ts';
import { close, IOCTL, ioctl, poll, SYS, syscall } from './kernel.ts';

const PIDFD_INFO_EXIT = 8n;

export interface Ending {
  /** The wait status, where it was seen. */
  status?: number;
}

/** Gives a way to ask whether another's child has ended. Linux 6.15 also keeps its status for us. */
export function followExit(pid: number): (() => Ending | undefined) | undefined {
  const handle = process.platform === 'linux' ? syscall(SYS.pidfdOpen, pid, 0, 0) : -1;
  if (handle < 0) return undefined;
  return () => {
    if (!poll([handle], 0)[0]) return undefined;
    // Until its parent collects it the status is in /proc, and afterwards with the handle.
    const early = processOf(pid)?.status;
    const info = Buffer.alloc(64);
    info.writeBigUInt64LE(PIDFD_INFO_EXIT);
    const kept = ioctl(handle, IOCTL.info, info) === 0 && info.readBigUInt64LE() & PIDFD_INFO_EXIT;
    close(handle);
    return { status: kept ? info.readInt32LE(60) : early };
  };
}
