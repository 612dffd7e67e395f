// The descriptor on which the receiver's thread waits. It waits in the receiving call itself and not in `poll`, so that
// an exec is out of a signal's reach the moment that the thread wakes.
import { closeSync, openSync } from 'node:fs';
import { cFunction } from '../../libc.ts';
import { CLOEXEC, SYS, syscall } from './kernel.ts';

const SIGURG = 23;
const dup3 = cFunction('int dup3(int, int, int)');

export class Line {
  readonly descriptor = openSync('/dev/null', 'r');
  /** The kernel's number for the thread, once it is about to wait. */
  thread: number | undefined;

  constructor(listener: number) {
    dup3(listener, this.descriptor, CLOEXEC);
    // Only a signal with a handler ends a wait. Node waits for its threads at exit.
    process.on('SIGURG', ignore).once('exit', this.cut);
  }

  /** The thread's wait starts again after the signal, and then fails. */
  readonly cut = (): void => {
    const nothing = openSync('/dev/null', 'r');
    dup3(nothing, this.descriptor, CLOEXEC);
    closeSync(nothing);
    if (this.thread) syscall(SYS.tgkill, process.pid, this.thread, SIGURG);
  };

  /** For when the thread has ended. */
  close(): void {
    process.off('SIGURG', ignore).off('exit', this.cut);
    closeSync(this.descriptor);
  }
}

function ignore(): void {}
