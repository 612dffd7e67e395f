// Gathers what the gate needs from this machine, and decides. A session and `tori explain` both come through here.
import path from 'node:path';
import { denyListGrounds } from '../box/deny-list.ts';
import type { Secrets } from '../secrets/values.ts';
import type { Call } from '../session/events.ts';
import { loadSettings, type Settings } from '../settings/settings.ts';
import type { Facts, Hazard, Surroundings, Target } from '../shell/facts.ts';
import { decide, type Situation, type Verdict } from './decide.ts';
import { policyFor } from './policy.ts';

export interface Court {
  surroundings: Surroundings;
  secrets: Secrets;
  /** Why a snapshot would not cover these. */
  uncovered(targets: Target[]): string | undefined | Promise<string | undefined>;
}

export interface Judgement extends Verdict {
  hazards: Hazard[];
}

/** `found` holds the hazards that the caller knows of already. */
export async function judge(
  call: Call,
  facts: Facts,
  found: Hazard[],
  court: Court,
  situation: Situation,
): Promise<Judgement> {
  const { surroundings, secrets } = court;
  const settings = loadSettings();
  const hazards = [...found, ...leak(call, facts, secrets), ...secretRead(call, facts, surroundings, settings)];
  const all = [...facts.steps.flatMap((step) => step.hazards), ...hazards];
  const uncovered = new Map<Hazard, string>();
  for (const hazard of all) {
    const gap =
      hazard.severity === 'undoable' && hazard.targets?.length ? await court.uncovered(hazard.targets) : undefined;
    if (gap) uncovered.set(hazard, gap);
  }
  const barred = situation.unattended ? denyListGrounds(facts.steps, settings.denyList, surroundings.files) : [];
  const policy = policyFor(surroundings.project, settings);
  return Object.assign(decide({ call, facts, hazards, uncovered, barred }, policy, situation), { hazards: all });
}

function leak(call: Call, facts: Facts, secrets: Secrets): Hazard[] {
  const outgoing = facts.steps.filter(
    (step) => step.sources.length > 0 || step.hazards.some(({ kind }) => kind === 'outward'),
  );
  if (outgoing.length === 0) return [];
  const destinations =
    call.urls ?? outgoing.flatMap((step) => (step.sources.length > 0 ? step.sources : 'another machine'));
  const hazard = secrets.leakIn([call.command, call.input, ...(call.urls ?? [])].join('\n'), destinations);
  return hazard ? [hazard] : [];
}

function secretRead(call: Call, facts: Facts, { files, isSecret }: Surroundings, settings: Settings): Hazard[] {
  const { reads } = settings.secretWatch;
  if (reads === 'allow') return [];
  const read = (call.files ?? []).filter(({ action }) => action === 'read' || action === 'edit');
  const secret = [...read, ...(call.tool === 'shell' ? facts.steps.flatMap((step) => step.named) : [])]
    .flatMap((use) => [use.path, files.real(use.path)])
    .find((file) => isSecret(file) && (files.kind(file) ?? 'folder') !== 'folder');
  if (!secret) return [];
  const reason = `${path.basename(secret)} is a secret file, and secretWatch.reads is "${reads}".`;
  const advice = 'Work without its contents, or ask the person for what you need to know.';
  return [{ id: 'secret-read', kind: 'guard', severity: reads, reason, advice }];
}
