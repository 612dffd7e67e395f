// Starts the snapshot worker, and carries requests to it and its answers back.
import { Worker } from 'node:worker_threads';
import { packageFile } from '../package-root.ts';
import type { JournalRecord } from '../session/records.ts';
import type { Project } from '../trust/project.ts';
import { newLogId, snapshotId } from './ids.ts';
import { READING, type Message, type Method, type Request, type WorkerData } from './protocol.ts';

/** The agent starts first, and one that exits at once never pays for a worker. */
const START_DELAY_MS = 150;
/** How long a thread that waits for a lock or a slow disk gets to end itself. */
const STOP_MS = 2000;
const SECRET_READ_MS = 100;
const RAN_AHEAD =
  'The agent started while the first snapshot of this large project was being taken. ' +
  'Its commands waited for it, but what it read or wrote itself in those moments may be missing from the record.';

export interface KeeperOptions {
  project: Project;
  record(record: JournalRecord): void;
  session(): string;
  /** The secret values known so far, oldest first. */
  values?(): Iterable<string>;
  /** Stands around each of tori's own reads of a secret file, so that a watch on opens can leave it out. */
  ownRead?(file: string, read: () => string): unknown;
}

export class Thread {
  private worker: Worker | undefined;
  private readonly timer = setTimeout(() => this.start(false), START_DELAY_MS).unref();
  private readonly waiting: { resolve(value: unknown): void; reject(error: Error): void }[] = [];
  private readonly noted = new Set<string>();
  private readonly stopping = new Int32Array(new SharedArrayBuffer(4));
  private logId = '';
  private valuesTold = 0;
  private onLarge: (() => void) | undefined;
  private ranAhead = false;
  private answered = false;
  private closed = false;

  constructor(private readonly options: KeeperOptions) {}

  ask<Name extends Method>(method: Name, ...args: Request<Name>['args']): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.closed) throw new Error('the session has ended');
      const worker = this.worker ?? this.start(true);
      const session = this.options.session();
      const values = [...(this.options.values?.() ?? [])].slice(this.valuesTold);
      this.valuesTold += values.length;
      worker.postMessage({ method, args, session, values } satisfies Request<Name>);
      worker.ref();
      this.waiting.push({ resolve, reject });
    });
  }

  get started(): boolean {
    return this.worker !== undefined;
  }

  /** Whether the agent was let go, and its first snapshot is still being taken. */
  get isBehind(): boolean {
    return this.ranAhead && !this.answered;
  }

  firstTurn(): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.onLarge = () => {
        this.ranAhead = true;
        this.note(RAN_AHEAD);
        resolve(snapshotId(this.logId, 1));
      };
      this.ask('turnStarted', true).then(resolve, reject);
    });
  }

  note(text: string): void {
    if (!this.closed && !this.noted.has(text)) this.options.record({ type: 'note', at: Date.now(), text });
    this.noted.add(text);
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
    this.logId = newLogId();
    this.valuesTold = 0;
    clearTimeout(this.timer);
    const { project, record, ownRead } = this.options;
    const turn = ownRead && new Int32Array(new SharedArrayBuffer(4));
    const worker = new Worker(packageFile('dist/snapshots.cjs'), {
      workerData: { project, logId: this.logId, asked, turn, stopping: this.stopping } satisfies WorkerData,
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
      else if (message.type === 'large') this.onLarge?.();
      else if (message.type === 'secret') ownRead?.(message.file, () => letRead(turn as Int32Array));
      else {
        [this.answered, this.onLarge] = [true, undefined];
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
