import type { Hazard, Target } from '../facts.ts';
import type { HazardEntry } from './entry.ts';
import { FILE_HAZARDS } from './files.ts';
import { GIT_HAZARDS } from './git.ts';
import { GUARD_HAZARDS } from './guard.ts';
import { OPAQUE_HAZARDS } from './opaque.ts';
import { OUTWARD_HAZARDS } from './outward.ts';
import { SERVICE_HAZARDS } from './services.ts';
import { SYSTEM_HAZARDS } from './system.ts';
import { UNTRUSTED_HAZARDS } from './untrusted.ts';

const TABLE = {
  ...FILE_HAZARDS,
  ...GIT_HAZARDS,
  ...SYSTEM_HAZARDS,
  ...SERVICE_HAZARDS,
  ...OUTWARD_HAZARDS,
  ...GUARD_HAZARDS,
  ...UNTRUSTED_HAZARDS,
  ...OPAQUE_HAZARDS,
};

export type HazardId = keyof typeof TABLE;

/** Every hazard by its id. This folder is plain data, so importing it loads no parser. */
export const HAZARDS: Readonly<Record<HazardId, HazardEntry>> = TABLE;

export const HAZARD_IDS = Object.keys(TABLE) as HazardId[];

const LONGEST_SUBJECT = 120;

export function createHazard(id: HazardId, subject?: string, targets?: Target[]): Hazard {
  const { kind, severity, reason, advice } = HAZARDS[id];
  const [shown] = subject?.slice(0, LONGEST_SUBJECT).split('\n') ?? [];
  return {
    id,
    kind,
    severity,
    reason: shown ? `${reason} (${shown}).` : `${reason}.`,
    advice,
    ...(targets && { targets }),
  };
}
