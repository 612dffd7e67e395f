// What the gate would do with a command, outside any session.
import { needsApproval } from '../approvals/wanted.ts';
import type { Decision } from '../journal/records.ts';
import { matchCheck } from '../marks/check-match.ts';
import { markerOptions } from '../review/rules.ts';
import { openSecrets } from '../secrets/values.ts';
import { loadSettings } from '../settings/settings.ts';
import { analyseCall } from '../shell/analyse.ts';
import type { CallClass, Hazard } from '../shell/facts.ts';
import { uncovered } from '../snapshots/coverage.ts';
import { findProject } from '../trust/project.ts';
import { judge } from './judge.ts';
import { surroundingsOf } from './surroundings.ts';
import { declinedReason, reasonFor } from './wording.ts';

export interface Explanation {
  decision: Decision;
  class: CallClass;
  reason: string;
  parsed: boolean;
  hazards: Pick<Hazard, 'id' | 'kind' | 'reason' | 'advice'>[];
  secrets: string[];
  checks: string[];
}

export interface ExplainOptions {
  auto?: boolean;
  unattended?: boolean;
}

export function explainer(
  cwd: string,
  { auto, unattended }: ExplainOptions,
): (command: string) => Promise<Explanation> {
  const project = findProject(cwd);
  const settings = loadSettings();
  const secrets = openSecrets(project);
  const surroundings = surroundingsOf(project, secrets)(cwd);
  const rules = markerOptions({ project: project.root, projectMain: project.main } as never, settings);
  const allowed = new Set<CallClass>(auto ? ['write', 'exec'] : []);

  return async (command) => {
    const call = { id: '', tool: 'shell', name: 'shell', cwd, command } as const;
    const facts = analyseCall(call, surroundings);
    const verdict = await judge(
      call,
      facts,
      [],
      { surroundings, secrets, uncovered: (targets) => uncovered(project, targets) },
      { allowed, unattended },
    );
    const drafted = verdict.decision === 'allow' && facts.steps.some(needsApproval);
    const declined = unattended && (verdict.decision === 'ask' || drafted);
    const reason =
      declined && drafted ? 'No rule stands in for an approval.' : secrets.redact(reasonFor(verdict, facts));
    const named = facts.steps.flatMap((step) => step.named).filter(({ path }) => surroundings.isSecret(path));
    const checks = facts.steps.filter((step) => matchCheck({ ...step, cwd: step.cwd ?? null }, project.root, rules));
    return {
      decision: declined ? 'deny' : verdict.decision,
      class: verdict.class,
      reason: declined ? declinedReason(reason) : reason,
      parsed: facts.parsed,
      hazards: verdict.hazards.map(({ id, kind, reason, advice }) => ({
        id,
        kind,
        reason: secrets.redact(reason),
        advice,
      })),
      secrets: [...new Set(named.map(({ word }) => word))],
      checks: checks.map(({ words }) => secrets.redact(words.join(' '))),
    };
  };
}
