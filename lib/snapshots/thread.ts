// Starts the snapshot worker, and carries requests to it and its answers back.
import { Worker } from 'node:worker_threads';
import { packageFile } from '../package-root.ts';
import { READING, type KeeperOptions, type Message, type Method, type Request, type WorkerData } from './protocol.ts';

/** How long a thread that waits for a lock or a slow disk gets to end itself. */
const STOP_MS = 2000;
const SECRET_READ_MS = 100;

export class Thread {
  private worker: Worker | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly waiting: { resolve(value: unknown): void; reject(error: Error): void }[] = [];
  private readonly stopping = new Int32Array(new SharedArrayBuffer(4));
  /** Whether it has ever been started. */
  started = false;
  private valuesTold = 0;
  private answered = false;
  private closed = false;

  /** `handOver` gives the log that the thread is to go on with, if there is one. */
  constructor(
    private readonly options: KeeperOptions,
    private readonly handOver: () => string | undefined,
  ) {}

  ask<Name extends Method>(method: Name, ...args: Request<Name>['args']): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.closed) throw new Error('the session has ended');
      const worker = this.worker ?? this.start(true);
      const values = [...(this.options.values?.() ?? [])].slice(this.valuesTold);
      this.valuesTold += values.length;
      worker.postMessage({ method, args, session: this.options.session(), values } satisfies Request<Name>);
      worker.ref();
      this.waiting.push({ resolve, reject });
    });
  }

  /** Unless a request has started it by then. */
  startIn(delayMs: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.start(false), delayMs).unref();
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    if (this.answered && this.worker) await this.ask('close').catch(() => {});
    this.closed = true;
    if (this.worker) await this.stop(this.worker);
  }

  /** The thread ends itself: ending it from outside while it loads the C library's binding aborts the whole process. */
  private async stop(worker: Worker): Promise<void> {
    const timer = setTimeout(() => void worker.terminate(), STOP_MS);
    Atomics.store(this.stopping, 0, 1);
    worker.postMessage(undefined);
    await new Promise((resolve) => worker.once('exit', resolve));
    clearTimeout(timer);
  }

  private start(asked: boolean): Worker {
    const logId = this.started ? undefined : this.handOver();
    this.started = true;
    this.valuesTold = 0;
    this.answered ||= logId !== undefined;
    clearTimeout(this.timer);
    const { project, record, ownRead } = this.options;
    const turn = ownRead && new Int32Array(new SharedArrayBuffer(4));
    const worker = new Worker(packageFile('dist/snapshots.cjs'), {
      workerData: { project, logId, asked, turn, stopping: this.stopping } satisfies WorkerData,
      env: { ...process.env },
      execArgv: [],
      // A scan makes only short-lived garbage, which tight limits keep from growing the process.
      resourceLimits: { maxYoungGenerationSizeMb: 3, maxOldGenerationSizeMb: 1000 },
    });
    let failure = new Error('the session has ended');
    worker.on('error', (error) => (failure = error));
    worker.on('exit', () => {
      this.worker = undefined;
      for (const { reject } of this.waiting.splice(0)) reject(failure);
    });
    worker.on('message', (message: Message) => {
      if (message.type === 'record') record(message.record);
      else if (message.type === 'secret') ownRead?.(message.file, () => letRead(turn as Int32Array));
      else {
        this.answered = true;
        const asker = this.waiting.shift();
        if (this.waiting.length === 0) worker.unref();
        if (message.error === undefined) asker?.resolve(message.value);
        else asker?.reject(new Error(message.error));
      }
    });
    worker.unref();
    return (this.worker = worker);
  }
}

function letRead(turn: Int32Array): string {
  Atomics.store(turn, 0, READING);
  Atomics.notify(turn, 0);
  Atomics.wait(turn, 0, READING, SECRET_READ_MS);
  return '';
}
