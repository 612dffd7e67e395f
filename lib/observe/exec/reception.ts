// Who receives the execs. A thread takes as long to start as tori does, so the main thread serves until it is ready.
import { Worker } from 'node:worker_threads';
import { whenReadable } from '../../libc.ts';
import { packageFile } from '../../package-root.ts';
import { eventsOn, IOCTL, POLLHUP, POLLIN, SYS, syscall } from './kernel.ts';
import { Line } from './line.ts';
import type { Cleared, Message, Setup, Sieve } from './messages.ts';
import { Receiver } from './receiver.ts';

/** The agent's own start goes first, and one that ends at once never needs the thread. */
const THREAD_AFTER_MS = 10;
const SYNC_WAKE_UP = 1;

export class Reception {
  private readonly cleared: Cleared[] = [];
  private readonly timer = setTimeout(() => this.startThread(), THREAD_AFTER_MS);
  private readonly stopServing: () => void;
  private receiver: Receiver | undefined;
  private serving: Worker | undefined;
  private line: Line | undefined;
  private done: Promise<void> | undefined;

  constructor(
    private readonly listener: number,
    private readonly sieve: Sieve,
    private readonly onMessage: (message: Message) => void,
    private readonly onFailure: (error: Error) => void,
  ) {
    // From Linux 6.6 the two sides then hand one core back and forth, and neither waits to be scheduled.
    syscall(SYS.ioctl, listener, IOCTL.setFlags, SYNC_WAKE_UP);
    this.stopServing = whenReadable(listener, () => this.serve());
  }

  clear(cleared: Cleared): void {
    if (this.serving) this.serving.postMessage(cleared);
    else this.cleared.push(cleared);
  }

  /** Settles once the last message has been passed on. */
  async close(): Promise<void> {
    clearTimeout(this.timer);
    this.stopServing();
    this.line?.cut();
    await this.done;
    this.line?.close();
    // What the main thread has taken is still on its way.
    await new Promise(setImmediate);
  }

  private serve(): void {
    const events = eventsOn(this.listener);
    if (events & POLLHUP) this.stopServing();
    if (!(events & POLLIN)) return;
    this.receiver ??= new Receiver(this.listener, this.sieve, () => this.cleared.shift());
    this.receiver.take(this.listener, (message) => setImmediate(this.onMessage, message));
  }

  private startThread(): void {
    const line = (this.line = new Line(this.listener));
    const worker = new Worker(packageFile('dist/exec-receiver.cjs'), {
      workerData: { listener: this.listener, line: line.descriptor, sieve: this.sieve } satisfies Setup,
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 1 },
    });
    this.done = new Promise((resolve) => {
      worker.on('error', (error: Error) => (this.onFailure(error), resolve()));
      worker.on('message', (message: Message | number | 'done') => {
        if (message === 'done') return resolve();
        if (typeof message !== 'number') return this.onMessage(message);
        // It is ready.
        line.thread = message;
        this.stopServing();
        (this.serving = worker).postMessage('go');
      });
    });
  }
}
