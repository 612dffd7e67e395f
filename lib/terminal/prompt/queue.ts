// Questions wait in line, and one at a time is on the screen.
import type { Display } from '../display.ts';
import type { Keyboard } from '../keyboard.ts';
import type { Answer, Question } from '../screen.ts';
import type { Overlay } from './overlay.ts';

export interface Waiting {
  question: Question;
  /** On the clock of `performance.now()`. */
  deadline: number;
  answer(answer: Answer): void;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export class Prompts {
  private readonly line: Waiting[] = [];
  private overlay: Overlay | undefined;
  private state: 'running' | 'paused' | 'closed' = 'running';
  /** Opening and closing the overlay take time, and must not overlap. */
  private work = Promise.resolve();

  constructor(
    private readonly display: Display,
    private readonly keyboard: Keyboard,
    private readonly takeTerminal: () => void,
  ) {}

  ask(question: Question): Promise<Answer> {
    if (this.state === 'closed' || question.signal?.aborted) return Promise.resolve({ choice: 'deny' });
    return new Promise((resolve) => {
      const deny = (): void => answer({ choice: 'deny' });
      const answer = (given: Answer): void => {
        if (!this.line.includes(waiting)) return;
        this.line.splice(this.line.indexOf(waiting), 1);
        clearTimeout(timer);
        question.signal?.removeEventListener('abort', deny);
        void this.update();
        resolve(given);
      };
      const waiting = { question, answer, deadline: performance.now() + question.deadlineMs };
      const timer = setTimeout(() => answer({ choice: 'timeout' }), Math.min(question.deadlineMs, LONGEST_TIMER_MS));
      question.signal?.addEventListener('abort', deny);
      this.line.push(waiting);
      void this.update();
    });
  }

  redraw(): void {
    this.overlay?.resized();
  }

  /** Takes the prompt off the screen, and keeps its questions. */
  pause(): Promise<void> {
    this.state = 'paused';
    return this.update();
  }

  resume(): void {
    this.state = 'running';
    void this.update();
  }

  close(): Promise<void> {
    this.state = 'closed';
    this.denyAll();
    return this.update();
  }

  private denyAll(): void {
    for (const waiting of [...this.line]) waiting.answer({ choice: 'deny' });
  }

  private update(): Promise<void> {
    // A prompt that cannot be shown is a refusal, and must not leave the agent's screen frozen.
    this.work = this.work
      .then(() => this.showFirst())
      .catch(() => {
        this.keyboard.divert(undefined);
        this.display.release();
        this.denyAll();
      });
    return this.work;
  }

  private async showFirst(): Promise<void> {
    const wanted = (): Waiting | undefined => (this.state === 'running' ? this.line[0] : undefined);
    if (wanted() && !this.overlay) {
      const { Overlay } = await import('./overlay.ts');
      this.takeTerminal();
      this.overlay = await Overlay.open(this.display, this.keyboard);
    }
    const first = wanted();
    if (first) return this.overlay?.show(first, this.line.length - 1);
    const { overlay } = this;
    this.overlay = undefined;
    await overlay?.close();
  }
}
