// What the marks say about one turn. Paths are absolute, and `call` is the id of the call that is the evidence.
import type { PathMap } from '../path-map.ts';

export type Verdict = 'verified' | 'failed' | 'unverified';
export type Claim = 'read' | 'named' | 'opened' | 'shown';

export interface SecretMark {
  path: string;
  claim: Claim;
  how: 'tool' | 'match' | 'mention' | 'command' | 'kernel' | 'output' | 'process' | 'terminal';
  /** Left out for a file attached to the prompt, and where the whole turn was the window. */
  call?: string;
}

export interface BlindEdit {
  path: string;
  /** Left out where the whole turn was the window. */
  call?: string;
}

/** What a check covers, by which one run is compared with another. */
export interface Check {
  /** Its entry in the list, with a script's suffix. */
  name: string;
  /** Undefined when it cannot be known. */
  folder: string | undefined;
  /** The paths that it was given, or else its folder. */
  targets: string[];
  /** Options that narrow it, such as `-k slow`. */
  filters: string[];
}

/** One check that ran, or a chain of them that failed. */
export interface CheckRun {
  command: string;
  result: 'passed' | 'failed' | 'unseen';
  /** Why its exit was not seen. */
  why?: string;
  /** How long its whole command line took. */
  ms?: number;
  call: string;
  checks: Check[];
  turn: number;
  /** Its call's place in the journal, and its own place in the command line. */
  start: number;
  step: number;
}

/** A change to code. */
export interface Edit {
  /** The places in the journal between which it happened. */
  start: number;
  end: number;
  /** The last command of the line that may have made it. */
  step: number;
}

export interface TurnMarks {
  /** Numbered from 1. */
  index: number;
  /** Every file that changed, and whether it is code. */
  changed: PathMap<boolean>;
  /** The files that it added or deleted, with which it did first. */
  first: PathMap<'added' | 'deleted'>;
  secrets: SecretMark[];
  blindEdits: BlindEdit[];
  /** Each call's checks, by its place in the journal. */
  runs: Map<number, CheckRun[]>;
  /** Its last two changes to code, the latest first. */
  edits: Edit[];
}

export interface Standing {
  /** Null for a turn that changed no code. */
  verdict: Verdict | null;
  /** The checks that the verdict rests on. */
  basis: CheckRun[];
  /** The checks of later turns that settled it. */
  settledBy: CheckRun[];
}

export interface MarkRules {
  isSecret(path: string): boolean;
  /** The list of checks in force in a folder of the project. */
  checkList(folder: string): readonly string[];
}
