import type { Hazard, HazardKind, OutwardAction } from '../facts.ts';

/** One hazard. Tests run its examples in a trusted project, or for kind `untrusted` in an untrusted one. */
export interface HazardEntry {
  kind: HazardKind;
  severity: Hazard['severity'];
  /** What would happen, without a full stop: what it would happen to is added. */
  reason: string;
  /** What the model should do instead. */
  advice: string;
  action?: OutwardAction;
  /** Patterns that raise it, as lib/shell/pattern.ts describes them. Without any, a program's own code raises it. */
  commands?: string[];
  matches: string[];
  spares: string[];
}

/** For a hazard that depends on what only a session knows, such as its snapshots, and so has no example. */
export const RAISED_BY_SESSION = { matches: [], spares: [] };
