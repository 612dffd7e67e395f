// The end of another's child. Linux tells of it, and from 6.15 keeps its status for us; elsewhere tori has to look.
import { whenReadable } from '../../libc.ts';
import { kill } from '../../processes/kill.ts';
import { processOf } from '../../processes/table.ts';
import { close, eventsOn, IOCTL, ioctl, SYS, syscall } from './kernel.ts';

const PIDFD_INFO_EXIT = 8n;
/** A process is looked at again after a twentieth of its age, so its time is about right and a server costs little. */
const LOOK_AGAIN = { share: 0.05, soonest: 5, latest: 60_000 };

export interface Ending {
  /** The wait status, where it was seen. */
  status?: number;
}

export interface Followed {
  ended(): Ending | undefined;
  close(): void;
}

/** Calls `look` whenever the process may have ended, until it is closed. */
export function followExit(pid: number, look: () => void): Followed {
  const handle = process.platform === 'linux' ? syscall(SYS.pidfdOpen, pid, 0, 0) : -1;
  if (handle < 0) return byLooking(pid, look);
  const stop = whenReadable(handle, () => setImmediate(look));
  return {
    ended() {
      if (!eventsOn(handle)) return undefined;
      // Until its parent collects it the status is in /proc, and afterwards with the handle.
      const early = processOf(pid)?.status;
      const info = Buffer.alloc(64);
      info.writeBigUInt64LE(PIDFD_INFO_EXIT);
      const kept = ioctl(handle, IOCTL.info, info) === 0 && info.readBigUInt64LE() & PIDFD_INFO_EXIT;
      return { status: kept ? info.readInt32LE(60) : early };
    },
    close() {
      stop();
      close(handle);
    },
  };
}

function byLooking(pid: number, look: () => void): Followed {
  const { share, soonest, latest } = LOOK_AGAIN;
  const since = performance.now();
  let timer: NodeJS.Timeout;
  const lookLater = (): void => {
    const delay = Math.min(latest, Math.max(soonest, (performance.now() - since) * share));
    timer = setTimeout(() => (lookLater(), look()), delay).unref();
  };
  lookLater();
  return { ended: () => (kill(pid, 0) ? undefined : {}), close: () => clearTimeout(timer) };
}
