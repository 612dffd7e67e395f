// A session's snapshots, as the main thread sees them. All the work is done by a worker, in the order asked.
import { Worker } from 'node:worker_threads';
import { messageOf, ToriError } from '../errors.ts';
import { packageFile } from '../package-root.ts';
import { realPath } from '../paths.ts';
import type { Call } from '../session/events.ts';
import type { JournalRecord } from '../session/records.ts';
import type { Target } from '../shell/facts.ts';
import type { Project } from '../trust/project.ts';
import { placeOf } from './place.ts';
import { READING, type Message, type Method, type Request, type WorkerData } from './protocol.ts';

/** The agent starts first, and one that exits at once never pays for a worker. */
const START_DELAY_MS = 150;
/** How long a call waits for its snapshot, which matters only for the first one of a very large project. */
const PATIENCE_MS = 60_000;
const SECRET_READ_MS = 100;

export interface KeeperOptions {
  project: Project;
  record(record: JournalRecord): void;
  session(): string;
  /** Stands around each of tori's own reads of a secret file, so that a watch on opens can leave it out. */
  ownRead?(file: string, read: () => string): unknown;
}

export interface Keeper {
  /** The snapshot's id. With `wholeTurn`, an undo knows the turn's changes even if tori is killed before it ends. */
  turnStarted(options?: { wholeTurn: boolean }): Promise<string>;
  /** The snapshot's id. Rejects when none could be taken. From now on, changes are laid on the call. */
  beforeCall(call: Call): Promise<string>;
  /** Records what the call changed. With `ran: false` it was refused, and changed nothing. Never rejects. */
  afterCall(id: string, options?: { ran: boolean }): Promise<void>;
  /** Ends the calls that got no result. With `wholeTurn`, every change since the turn began is recorded. Never rejects. */
  turnEnded(options?: { wholeTurn: boolean }): Promise<void>;
  /** Why a snapshot does not fully cover the targets. Never rejects. */
  uncovered(targets: Target[]): Promise<string | undefined>;
  /** Waits for what was asked, unless not even the first snapshot is done. */
  close(): Promise<void>;
}

export function openKeeper(options: KeeperOptions): Keeper {
  const thread = new Thread(options);
  const snapshot = (asked: Promise<unknown>): Promise<string> =>
    inTime(asked as Promise<string>).catch((error) => {
      throw new ToriError(`No snapshot could be taken: ${messageOf(error)}`);
    });
  const orNote = (asked: Promise<unknown>): Promise<void> =>
    asked.then(
      () => {},
      (error) => thread.note(`Changes could not be recorded: ${messageOf(error)}`),
    );
  return {
    turnStarted: ({ wholeTurn } = { wholeTurn: false }) => snapshot(thread.ask('turnStarted', wholeTurn)),
    beforeCall: (call) => snapshot(thread.ask('beforeCall', call.id, filesOf(call))),
    afterCall: (id, { ran } = { ran: true }) => orNote(thread.ask('afterCall', id, ran)),
    turnEnded: ({ wholeTurn } = { wholeTurn: false }) => orNote(thread.ask('turnEnded', wholeTurn)),
    uncovered: (targets) => inTime(thread.ask('uncovered', targets) as Promise<string | undefined>).catch(messageOf),
    close: () => thread.close(),
  };
}

/** The paths that a file tool can change. A command can change any. */
function filesOf({ tool, files }: Call): string[] | undefined {
  if (tool === 'shell' || !files?.length) return undefined;
  const written = files.flatMap(({ path, from }) => (from ? [path, from] : path));
  return [...new Set(written.flatMap((file) => [placeOf(file), realPath(file)]))];
}

function inTime<Result>(asked: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const late = (): void => reject(new Error('the project is so large that its snapshot is still being taken'));
    const timer = setTimeout(late, PATIENCE_MS).unref();
    asked.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

class Thread {
  private worker: Worker | undefined;
  private readonly timer = setTimeout(() => this.start(), START_DELAY_MS).unref();
  private readonly waiting: { resolve(value: unknown): void; reject(error: Error): void }[] = [];
  private readonly noted = new Set<string>();
  private answered = false;
  private closed = false;

  constructor(private readonly options: KeeperOptions) {}

  ask<Name extends Method>(method: Name, ...args: Request<Name>['args']): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.closed) throw new Error('the session has ended');
      const worker = this.worker ?? this.start();
      worker.postMessage({ method, args, session: this.options.session() } satisfies Request<Name>);
      worker.ref();
      this.waiting.push({ resolve, reject });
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
    await this.worker?.terminate();
  }

  private start(): Worker {
    clearTimeout(this.timer);
    const { project, record, ownRead } = this.options;
    const turn = ownRead && new Int32Array(new SharedArrayBuffer(4));
    const worker = new Worker(packageFile('dist/snapshots.js'), {
      workerData: { project, turn } satisfies WorkerData,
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
