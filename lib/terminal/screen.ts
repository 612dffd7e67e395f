// What tori may do on the screen that an agent is using.
import type { CallClass } from '../shell/facts.ts';

export interface Screen {
  /** Shows tori's own prompt. Questions wait in line. An abort, or the agent's exit, answers `deny`. */
  ask(question: Question): Promise<Answer>;
  /** Pastes text into the agent's input, and never submits it. */
  insert(text: string): void;
}

export type Offer = 'class' | 'untaint' | 'trust';

export interface Question {
  tool: string;
  /** The whole command, path or address that is being approved. */
  what: string;
  why: string;
  /** The part of `what` that raised the question. */
  offending?: string;
  /** One line on whether a snapshot covers it. */
  snapshot: string;
  class: CallClass;
  /** Offered besides "allow once" and "deny". */
  offers: Offer[];
  /** Counted from the call to `ask`, so time spent in line counts. */
  deadlineMs: number;
  signal?: AbortSignal;
}

export interface Answer {
  choice: 'once' | 'deny' | Offer | 'timeout';
  /** For the model, with a denial. */
  note?: string;
}
