// What the inbox holds. This is also the shape of `tori inbox --json`. Text is redacted, but not yet made `visible`.
import type { Verdict } from '../marks/marks.ts';
import type { Ending } from '../workers/record.ts';

/** `send` approves a draft, if need be, and has tori carry it out now. */
export type Choice = 'allow' | 'deny' | 'send' | 'untaint' | 'dismiss';

export interface InboxAnswer {
  choice: Choice;
  /** For the model, with a denial. */
  note?: string;
}

export interface Origin {
  session: string;
  agent: string;
  /** The top of its working tree. */
  project: string;
  /** Where its taint came from. */
  taint?: string;
}

interface Common {
  id: string;
  /** In milliseconds since 1970. */
  at: number;
  /** One line. */
  title: string;
  /** Only an ask can have several. */
  sessions: Origin[];
  choices: Choice[];
}

export interface DraftItem extends Common {
  kind: 'draft';
  /** An approved draft stays listed until it is spent, unless a worker waits to spend it at once. */
  approved: boolean;
  expires: number;
}

export interface Waiter extends Origin {
  cwd: string;
  why: string;
  snapshot: string;
  deadline: number;
}

export interface AskItem extends Common {
  kind: 'ask';
  tool: string;
  /** The whole command, path or address. */
  what: string;
  sessions: Waiter[];
}

export interface Refusal {
  at: number;
  summary: string;
  reason: string;
}

export interface DeclinedItem extends Common {
  kind: 'declined';
  calls: Refusal[];
}

export interface FinishedItem extends Common {
  kind: 'finished';
  /** `idle`: its turn is over and it waits at its prompt. */
  state: Ending | 'idle';
  code?: number;
  problem?: string;
  verdict: Verdict | null;
  /** The other marks, in words. */
  marks: string[];
  worker?: string;
  branch?: string;
}

export type InboxItem = DraftItem | AskItem | DeclinedItem | FinishedItem;
