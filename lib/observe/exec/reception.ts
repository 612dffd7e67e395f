// Who receives the execs. A thread takes as long to start as tori does, so the main thread serves until it is ready.
import { Worker } from 'node:worker_threads';
import { whenReadable } from '../../libc.ts';
import { packageFile } from '../../package-root.ts';
import { type Bell, openBell } from './bell.ts';
import { IOCTL, poll, POLLHUP, POLLIN, SYS, syscall } from './kernel.ts';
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
  private bell: Bell | undefined;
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
    this.bell?.ring();
    await this.done;
    // What the main thread has taken is still on its way.
    await new Promise(setImmediate);
  }

  private serve(): void {
    const [events = 0] = poll([this.listener], 0);
    if (events & POLLHUP) this.stopServing();
    if (!(events & POLLIN)) return;
    const message = (this.receiver ??= new Receiver(this.listener, this.sieve, () => this.cleared.shift())).take();
    if (message) setImmediate(this.onMessage, message);
  }

  private startThread(): void {
    this.bell = openBell();
    const worker = new Worker(packageFile('dist/exec-receiver.cjs'), {
      workerData: { listener: this.listener, stop: this.bell.descriptor, sieve: this.sieve } satisfies Setup,
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 1 },
    });
    this.done = new Promise((resolve) => {
      worker.on('error', (error: Error) => (this.onFailure(error), resolve()));
      worker.on('message', (message: Message | 'ready' | 'done') => {
        if (message === 'done') return resolve();
        if (message !== 'ready') return this.onMessage(message);
        this.stopServing();
        (this.serving = worker).postMessage('go');
      });
    });
  }
}
