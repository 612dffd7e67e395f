// The stack of screens: it hands keys to the top one, and puts frames together.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../lib/errors.ts';
import { bottomLines, type Message } from './bottom.ts';
import { type Action, type Actions, KEYS } from './keys.ts';
import { fit, type Line, paintLine, type Size } from './line.ts';
import type { Press } from './terminal.ts';

export interface Screen {
  /** A screen that leaves rows over is a sheet: the screen below it is drawn in them. */
  draw(size: Size): Line[];
  actions(): Actions;
  /** It has the keyboard to itself. */
  modal?: boolean;
  /** Takes what no action wants. */
  type?(press: Press): void;
  /** Looks for news, and says whether there was any. */
  refresh?(): boolean;
  /** Does a short piece of work that drawing has put off, and says whether there was any. */
  idle?(): boolean;
}

export interface Frame {
  rows: string[];
  width: number;
}

interface Host {
  size(): Size;
  colour: boolean;
  /** The keys that work on every screen but a modal one, and those that work always. */
  common: Actions;
  always: Actions;
}

const SMALLEST: Size = { width: 40, height: 10 };
/** A screen below a sheet needs this many rows to be worth drawing. */
export const LEAST_ROWS = 7;

export class App {
  private screens: Screen[] = [];
  private message: Message | undefined;
  private waiting: Press[] = [];
  private busy = false;
  private pressed = false;
  private idling = false;
  private drawn: Frame | undefined;
  private listener: (() => void) | undefined;

  constructor(private readonly host: Host) {}

  get canGoBack(): boolean {
    return this.screens.length > 1;
  }

  push(screen: Screen): void {
    this.screens.push(screen);
  }

  pop(): void {
    if (this.canGoBack) this.screens.pop();
    this.refresh();
  }

  /** Goes back to the screen of that kind, or opens one. */
  show<Kind extends Screen>(kind: new (app: App) => Kind): void {
    const index = this.screens.findIndex((screen) => screen instanceof kind);
    if (index < 0) this.push(new kind(this));
    else this.screens.length = index + 1;
    this.refresh();
  }

  /** Keys that were typed before a question appeared are no answer to it. */
  dropTypeAhead(): void {
    this.waiting = [];
  }

  say(text: string, tone: Message['tone'] = 'good'): void {
    this.message = { text, tone };
  }

  /** Says what is going on, before starting on something that may take a while. */
  async work<Result>(doing: string, job: () => Result | Promise<Result>): Promise<Result> {
    this.say(`${doing}…`, 'busy');
    this.changed();
    await nextTurn();
    this.message = undefined;
    return job();
  }

  press(presses: Press[]): void {
    if (presses.includes('ctrl-c')) this.host.always.interrupt?.();
    this.waiting = this.waiting.concat(presses);
    for (let press; !this.busy && (press = this.waiting.shift());) {
      const taken = press;
      this.pressed = true;
      this.message = undefined;
      this.attempt(() => this.handle(taken));
    }
    if (presses.length > 0 || !this.busy) this.changed();
  }

  /** Keys wait while a job runs, and its failure becomes a message. */
  attempt(job: () => unknown): void {
    const fail = (error: unknown): void => {
      this.say(messageOf(error), 'bad');
      this.changed();
    };
    try {
      const result = job();
      if (!(result instanceof Promise)) return;
      this.busy = true;
      void result.catch(fail).then(() => {
        this.busy = false;
        this.press([]);
      });
    } catch (error) {
      fail(error);
    }
  }

  /** Looks for news, unless that would hold up someone who is pressing keys. */
  tick(): void {
    if (!this.pressed && !this.busy) this.refresh();
    this.pressed = false;
  }

  refresh(): void {
    this.attempt(() => this.screens.findLast((screen) => screen.refresh)?.refresh?.() && this.changed());
  }

  changed(): void {
    this.drawn = undefined;
    // Drawing waits for the end of the present job, so that many changes cost one frame.
    queueMicrotask(() => this.listener?.());
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listener = listener;
    this.whenIdle();
    return () => (this.listener = undefined);
  };

  readonly frame = (): Frame => {
    if (this.drawn) return this.drawn;
    const size = this.host.size();
    const rows = this.lines(size).map((line) => paintLine(line, this.host.colour).trimEnd());
    if (this.listener) this.whenIdle();
    return (this.drawn = { rows, width: size.width });
  };

  private lines({ width, height }: Size): Line[] {
    const blank = (rows: number): Line[] => Array.from({ length: Math.max(0, rows) }, () => []);
    if (width < SMALLEST.width || height < SMALLEST.height) {
      return [fit([[`tori needs ${SMALLEST.width}x${SMALLEST.height}. q quits.`]], width), ...blank(height - 1)];
    }
    let lines = bottomLines(this.actions(), this.message, width);
    for (const screen of this.screens.toReversed()) {
      if (height - lines.length < LEAST_ROWS && screen !== this.screens.at(-1)) break;
      lines = [...screen.draw({ width, height: height - lines.length }), ...lines];
    }
    return [...blank(height - lines.length), ...lines].slice(-height);
  }

  /** What the keys do now. */
  actions(): Actions {
    const top = this.screens.at(-1);
    return { ...top?.actions(), ...(top?.modal ? {} : this.host.common), ...this.host.always };
  }

  private handle(press: Press): unknown {
    const found = Object.entries(this.actions()).find(
      ([action, run]) => run !== undefined && typeof press === 'string' && KEYS[action as Action].keys.includes(press),
    );
    return found ? found[1]?.() : this.screens.at(-1)?.type?.(press);
  }

  private whenIdle(): void {
    if (this.idling) return;
    this.idling = true;
    setImmediate(() => {
      this.idling = false;
      this.attempt(() => this.screens.findLast((screen) => screen.idle)?.idle?.() && this.changed());
    });
  }
}
