// Which commands need an approval when nobody is watching. Every session loads this, and the rest only when it says so.
import type { Step } from '../shell/facts.ts';

export function needsApproval({ outward, ruleWords: [program] }: Step): boolean {
  return /^(push|pull-request-open|review|merge)$/.test(outward ?? '') && (program === 'git' || program === 'gh');
}

/** Whether it shows the agent the code of a pull request. */
export function readsPull({ ruleWords: [program, group, verb] }: Step): boolean {
  return program === 'gh' && group === 'pr' && (verb === 'diff' || verb === 'checkout');
}
