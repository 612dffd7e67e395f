import { warn } from '../cli/output.ts';
import { limitsLeftBehind } from '../settings/left-behind.ts';
import { loadPolicy, type Policy } from '../settings/policy.ts';
import { loadSettings, type Settings } from '../settings/settings.ts';

/** The policy as it is now. Damaged settings close the gate too, since they hold limits of their own. */
export function policyFor(root: string, settings: Settings = loadSettings()): Policy {
  const policy = loadPolicy(root);
  const damaged = policy.damaged ?? settings.damaged;
  return damaged ? { ...policy, damaged } : policy;
}

/** Tells the person what is doubtful in the policy and the settings, and gives what is damaged. */
export function reportProblems(root: string): string | undefined {
  const { problems, damaged } = policyFor(root);
  for (const problem of [...problems, ...loadSettings().problems]) warn(problem);
  return damaged ?? limitsLeftBehind(root);
}
