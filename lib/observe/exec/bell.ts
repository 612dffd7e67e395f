import { writeSync } from 'node:fs';
import { cFunction } from '../../libc.ts';
import { CLOEXEC } from './kernel.ts';

export interface Bell {
  descriptor: number;
  ring(): void;
}

/** Wakes a thread that waits in `poll`. It also rings at exit, since Node waits for its threads. */
export function openBell(): Bell {
  const descriptor = cFunction('int eventfd(uint32_t, int)')(0, CLOEXEC);
  const ring = (): void => {
    process.off('exit', ring);
    writeSync(descriptor, BigUint64Array.of(1n));
  };
  process.once('exit', ring);
  return { descriptor, ring };
}
