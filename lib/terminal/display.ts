// The agent's side of the screen: passes its output on, and knows enough of the result to put it back.
import type { Size } from './tty.ts';
import { Mirror } from './mirror.ts';
import { AUTOWRAP, BRACKETED_PASTE, CURSOR, Modes, ORIGIN, setMode, SYNCHRONISED } from './modes.ts';
import { OutputFilter } from './output-filter.ts';
import type { RealTerminal } from './real-terminal.ts';
import { RecentOutput } from './recent-output.ts';

export interface DisplayEvents {
  onUndoChange(undo: string): void;
  /** Output that was held is on its way again. */
  onUncover(): void;
}

/** Past this, an agent that prints under the prompt waits, as it would for a slow terminal. */
const MOST_HELD = 4 * 1024 * 1024;
/** The modes that tori draws with. */
const DRAWING = new Map([
  [ORIGIN, false],
  [AUTOWRAP, false],
  [CURSOR, false],
  [BRACKETED_PASTE, true],
  [SYNCHRONISED, false],
]);
const PLAIN = '\x1b[m';
const ENDS_A_STYLE = /\[(?:\d*;)*(?:0*|2[2-9]|[345]9)m$/;
const UNDO_DELAY_MS = 20;

export class Display {
  size: Size = { cols: 80, rows: 24 };
  readonly modes = new Modes(() => this.size.rows);
  readonly recent = new RecentOutput();
  /** Present while the agent is on the alternate screen. */
  mirror: Mirror | undefined;
  private readonly filter = new OutputFilter();
  /** Output that waits while tori covers the screen. */
  private held: string | undefined;
  private coverUndo = '';
  private undoTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly terminal: RealTerminal,
    private readonly events: DisplayEvents,
  ) {}

  get congested(): boolean {
    return this.held === undefined ? this.terminal.congested : this.held.length > MOST_HELD;
  }

  push(bytes: string): void {
    const output = this.filter.push(bytes);
    if (this.held === undefined) this.show(output);
    else this.held += output;
  }

  /** Writes tori's own bytes. */
  draw(bytes: string): void {
    this.terminal.write(bytes);
  }

  /** Returns whether the size changed. A terminal that states none is taken to be 80 by 24. */
  resize({ cols, rows }: Size): boolean {
    const size = { cols: cols || 80, rows: rows || 24 };
    if (size.cols === this.size.cols && size.rows === this.size.rows) return false;
    this.size = size;
    this.modes.resized();
    this.mirror?.push(size);
    return true;
  }

  /** Holds the agent's output back until `release`. */
  hold(): void {
    this.held ??= '';
  }

  release(): void {
    const output = this.held ?? '';
    this.held = undefined;
    this.setCoverUndo('');
    this.show(output);
    this.events.onUncover();
  }

  /** What takes tori's own drawing off the screen, should tori die. */
  setCoverUndo(sequences: string): void {
    this.coverUndo = sequences;
    this.events.onUndoChange(this.undo());
  }

  /** Sets the modes in which tori's drawing comes out as meant. The scroll region is no obstacle, and is left alone. */
  drawingModes(): string {
    const modes = this.differingModes().map(([mode, on]) => setMode(mode, on));
    return `${modes.join('')}\x1b[4l\x1b(B${PLAIN}`;
  }

  /** The reverse of `drawingModes`, with the sequences that put the cursor back at the point where they work. */
  agentModes(placeCursor: string): string {
    const modes = this.differingModes().map(([mode, on]) => setMode(mode, !on));
    const settings = this.modes.setting('insert') + this.modes.setting('charset');
    return modes.join('') + placeCursor + settings + PLAIN + this.recent.pen().join('');
  }

  /** The row, from 0, that the agent's cursor positions count from. */
  originRow(): number {
    const top = this.modes.isOn(ORIGIN) ? Number(/\[(\d*)/.exec(this.modes.setting('region'))?.[1]) : 0;
    return (top || 1) - 1;
  }

  /** Repaints the alternate screen from a row down. The drawing modes must be set. */
  async repaint(mirror: Mirror, firstRow: number): Promise<void> {
    const screen = await mirror.current();
    this.draw(screen.paintRows(firstRow) + this.agentModes(screen.placeCursor(this.originRow())));
  }

  /** Leaves the terminal fit for a shell. Empty when the agent has cleaned up after itself. */
  undo(): string {
    const undo = this.coverUndo + this.modes.undo();
    return undo && undo + PLAIN;
  }

  /** The reverse of `undo`. */
  async redo(): Promise<void> {
    this.hold();
    this.draw(this.modes.redo());
    if (this.mirror) {
      this.draw(this.drawingModes());
      await this.repaint(this.mirror, 0);
    }
    this.release();
  }

  end(killed: boolean): void {
    const rest = this.filter.end();
    this.show(rest);
    clearTimeout(this.undoTimer);
    const lastStyle = this.recent.pen().at(-1);
    const styled = lastStyle !== undefined && (killed || !ENDS_A_STYLE.test(lastStyle));
    // CAN cancels a sequence that the agent never finished, which would swallow the shell's prompt.
    this.draw((rest.includes('\x1b') ? '\x18' : '') + (this.undo() || (styled ? PLAIN : '')));
  }

  private show(output: string): void {
    if (!output) return;
    this.terminal.write(output);
    const { changed, enteredAt } = this.modes.follow(output);
    if (!this.modes.alternate) this.mirror = undefined;
    else if (enteredAt === undefined) this.mirror?.push(output);
    else {
      this.mirror = new Mirror(this.size);
      this.mirror.push(output.slice(enteredAt));
    }
    this.recent.push(output);
    if (changed) this.reportUndo();
  }

  /** At once, and then no more than once in a while: a TUI switches modes in every frame. */
  private reportUndo(): void {
    if (this.undoTimer) return;
    const reported = this.undo();
    this.events.onUndoChange(reported);
    this.undoTimer = setTimeout(() => {
      this.undoTimer = undefined;
      if (this.undo() !== reported) this.reportUndo();
    }, UNDO_DELAY_MS).unref();
  }

  private differingModes(): [number, boolean][] {
    return [...DRAWING].filter(([mode, on]) => this.modes.isOn(mode) !== on);
  }
}
