// The prompt while it is on the screen: joins the dialog to the keyboard, the clock and the cover.
import { painter } from '../colour.ts';
import type { Display } from '../display.ts';
import type { Keyboard } from '../keyboard.ts';
import type { Input } from '../keys.ts';
import { coverScreen, type Cover } from './cover.ts';
import { Dialog } from './dialog.ts';
import { Panel } from './panel.ts';
import type { Waiting } from './queue.ts';

/** The prompt takes no answer until the keyboard has been still this long, so that typing runs on to the agent. */
const PAUSE_MS = 600;

export class Overlay {
  private current: { waiting: Waiting; dialog: Dialog; panel: Panel } | undefined;
  private behind = 0;
  private pause: NodeJS.Timeout | undefined;
  private readonly clock = setInterval(() => this.draw(), 1000);

  static async open(display: Display, keyboard: Keyboard): Promise<Overlay> {
    return new Overlay(display, keyboard, await coverScreen(display, keyboard));
  }

  private constructor(
    private readonly display: Display,
    private readonly keyboard: Keyboard,
    private readonly cover: Cover,
  ) {
    keyboard.divert((inputs) => this.onInput(inputs));
  }

  show(waiting: Waiting, behind: number): void {
    this.behind = behind;
    if (waiting !== this.current?.waiting) {
      this.dropQuestion();
      const { question } = waiting;
      this.current = { waiting, dialog: new Dialog(question), panel: new Panel(question, painter(process.stdout)) };
      this.awaitPause();
    }
    this.draw();
  }

  resized(): void {
    this.cover.resized();
    this.draw();
  }

  close(): Promise<void> {
    clearTimeout(this.pause);
    clearInterval(this.clock);
    this.dropQuestion();
    this.keyboard.divert(undefined);
    return this.cover.remove();
  }

  private dropQuestion(): void {
    if (this.current?.dialog.unfinished) this.keyboard.discardAnswer();
    this.current = undefined;
  }

  private onInput(inputs: Input[]): void {
    if (!this.current) return this.keyboard.deliver(inputs);
    const { waiting, dialog } = this.current;
    const { answer, forAgent, typing } = dialog.read(inputs);
    this.keyboard.deliver(forAgent);
    if (typing) this.awaitPause();
    if (answer) waiting.answer(answer);
    else this.draw();
  }

  private awaitPause(): void {
    clearTimeout(this.pause);
    // Keys that came while tori was busy are read before the pause is believed.
    const pause = setTimeout(() => setImmediate(() => pause === this.pause && this.arm()), PAUSE_MS);
    this.pause = pause;
  }

  private arm(): void {
    this.current?.dialog.arm();
    this.draw();
  }

  private draw(): void {
    if (!this.current) return;
    const { waiting, dialog, panel } = this.current;
    const status = { leftMs: waiting.deadline - performance.now(), behind: this.behind };
    this.cover.draw(panel.render(dialog, this.display.size, status));
  }
}
