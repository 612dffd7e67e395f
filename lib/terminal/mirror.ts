// A copy of the alternate screen, from which tori repaints what its prompt covered.
// Output is only queued here. It is emulated when a repaint is due, or a little at a time once much has gathered.
import type { Emulator } from './emulator.ts';
import type { Size } from './tty.ts';

const FOLD_ABOVE = 512 * 1024;
const FOLD_BYTES = 8 * 1024;
const FOLD_EVERY_MS = 8;
/** In a flood the oldest output is dropped, having almost surely been drawn over. */
const MOST_QUEUED = 2 * 1024 * 1024;
/** Until the flood ends. More would outlive the young heap, and cost more to collect than to relay. */
const KEPT_IN_FLOOD = 256 * 1024;
const FLOOD_ENDS_MS = 50;

export class Mirror {
  /** Whether output was dropped, so that the copy may be wrong. */
  lossy = false;
  private queue: (string | Size)[] = [];
  private queued = 0;
  private emulator: Promise<Emulator> | undefined;
  private timer: NodeJS.Timeout | undefined;
  private flood: NodeJS.Timeout | undefined;
  private work: Promise<unknown> = Promise.resolve();

  constructor(private readonly firstSize: Size) {}

  push(item: string | Size): void {
    this.queue.push(item);
    this.queued += typeof item === 'string' ? item.length : 0;
    if (this.queued > (this.flood ? KEPT_IN_FLOOD : MOST_QUEUED)) this.drop();
    if (this.queued > FOLD_ABOVE) {
      this.timer ??= setTimeout(async () => {
        if (!this.flood) await this.fold(FOLD_BYTES);
        this.timer = undefined;
        this.push('');
      }, FOLD_EVERY_MS).unref();
    }
  }

  /** The screen as it is now. */
  current(): Promise<Emulator> {
    return this.fold(Infinity);
  }

  private drop(): void {
    const lastSize = this.shift(this.queued - KEPT_IN_FLOOD / 2).findLast((dropped) => typeof dropped !== 'string');
    if (lastSize) this.queue.unshift(lastSize);
    this.lossy = true;
    this.flood = this.flood?.refresh() ?? setTimeout(() => (this.flood = undefined), FLOOD_ENDS_MS).unref();
  }

  private fold(bytes: number): Promise<Emulator> {
    const items = this.shift(bytes);
    const loading = (this.emulator ??= import('./emulator.ts').then(({ Emulator }) => new Emulator(this.firstSize)));
    const done = this.work.then(async () => {
      const emulator = await loading;
      await emulator.play(items);
      return emulator;
    });
    this.work = done;
    return done;
  }

  private shift(bytes: number): (string | Size)[] {
    let [count, taken] = [0, 0];
    for (const item of this.queue) {
      if (taken >= bytes) break;
      taken += typeof item === 'string' ? item.length : 0;
      count++;
    }
    this.queued -= taken;
    return this.queue.splice(0, count);
  }
}
