// What the two ways of watching an agent without hooks have in common.
import type { Environment } from '../../agents/adapter.ts';

/** A program that is about to start in the process `pid`. */
export interface Start {
  pid: number;
  /** Absolute, with links not followed. */
  file: string;
  argv: string[];
  cwd: string;
  /** What the process, or an ancestor, was tagged with. */
  tag?: number;
}

/**
 * Which later starts of the program, with the same tag, may go by unjudged: the very same one, those of a `sibling`
 * script, those that stay `inside` the project and the temp folders, or `any`. The last three only while they name nothing that the gate minds.
 */
export type Repeats = 'exact' | 'sibling' | 'inside' | 'any';

export interface Verdict {
  /** Why it may not start. */
  refusal?: string;
  /** A file for a new call to hold open as `MARKER_FD`, so that its closing marks the call's end among file events. */
  marker?: string;
  /** For the process and all that it starts. */
  tag?: number;
  repeats?: Repeats;
}

export type WatchKind = 'exec' | 'shell';

export interface Watch {
  /** What goes before the agent's command line. */
  prefix: string[];
  env: Environment;
  onStart?(pid: number): void;
  close(): void | Promise<void>;
}

/** Far above what scripts use, and under the lowest usual limit. hooks/ask.sh has the same number. */
export const MARKER_FD = 249;
