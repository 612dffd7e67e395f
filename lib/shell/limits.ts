/** Past the first four a line is not judged, and asks. Past the others a word is taken as unknown. */
export const LIMITS = {
  /** Characters in a command line, heredocs included. */
  length: 1_000_000,
  /** Levels of substitution, compound command, wrapper and `sh -c`. */
  nesting: 64,
  /** Commands, counting each round of a loop over known words. */
  commands: 5000,
  /** Words and folder entries looked at, with every 200 characters counting as one more. */
  work: 100_000,
  /** Characters in a path. */
  path: 1024,
  /** Words from one brace expansion. */
  braces: 256,
  /** Rounds of one loop. */
  rounds: 64,
  /** Folder entries read for one glob or one search. */
  entries: 2000,
} as const;

export class LimitReached extends Error {}
