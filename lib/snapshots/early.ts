// An agent without hooks waits for its first snapshot, and a thread takes longer to start than a small tree to scan.
// So until the thread is there, such an agent's turns are recorded on the main thread.
import type { KeeperOptions, Method } from './protocol.ts';
import { Recorder } from './recorder.ts';
import { aroundSecrets } from './secret-reads.ts';

/** About as many small files as are scanned in the time that a thread takes to start. It counts for all requests together. */
const MOST_WORK = 2500;

class TooLong extends Error {}

export class EarlyRecorder {
  private recorder: Recorder | undefined;
  private work = 0;

  constructor(private readonly options: KeeperOptions) {}

  get started(): boolean {
    return this.recorder !== undefined;
  }

  /** Undefined, with nothing recorded, when the request is one for the thread. */
  attempt(method: Method, args: unknown[]): { value: unknown } | undefined {
    // A call that is open on its own could not be handed over.
    const isOurs =
      method === 'turnStarted' ? args[0] : method === 'beforeCall' ? this.recorder?.isInWholeTurn : this.started;
    if (!isOurs) return undefined;
    const recorder = (this.recorder ??= this.open());
    recorder.session = this.options.session();
    for (const value of this.options.values?.() ?? []) recorder.secrets.add(value);
    try {
      return { value: Reflect.apply(recorder[method], recorder, args) };
    } catch (error) {
      if (error instanceof TooLong) return undefined;
      throw error;
    }
  }

  handOver(): string | undefined {
    return this.recorder?.handOver();
  }

  close(): void {
    this.handOver();
    this.recorder?.close();
    this.recorder = undefined;
  }

  private open(): Recorder {
    const { project, record, ownRead } = this.options;
    return new Recorder(project, record, {
      watch: false,
      reading: aroundSecrets((file, read) => {
        if (!ownRead) return read();
        let result: ReturnType<typeof read> | undefined;
        ownRead(file, () => ((result = read()), ''));
        return result as ReturnType<typeof read>;
      }),
      working: (amount) => {
        if ((this.work += amount) > MOST_WORK) throw new TooLong();
      },
    });
  }
}
