// The gate: a pure function from what a call does, the policy and the session's state to a decision.
import type { Call } from '../session/events.ts';
import type { CommandRule, Decision, Policy, Rules } from '../settings/policy.ts';
import { DECISIONS } from '../settings/tool-rules.ts';
import { classOf, isChanging } from '../shell/class.ts';
import type { CallClass, Facts, Hazard, Step } from '../shell/facts.ts';
import { isRebuiltName } from '../snapshots/rebuilt.ts';

export interface Subject {
  call: Pick<Call, 'tool' | 'name'>;
  facts: Facts;
  /** Hazards of the call as a whole, which were found outside the analysis. */
  hazards: Hazard[];
  /** For an undoable hazard that a snapshot does not cover after all, why not. */
  uncovered: ReadonlyMap<Hazard, string>;
  /** What the deny list says of it. */
  barred?: Ground[];
}

export interface Situation {
  /** Classes that `--auto`, or the person's answer, has set to allow for this session. */
  allowed: ReadonlySet<CallClass>;
  /** Where the session's taint came from. */
  taint?: string;
  /** Whether the deny list holds. */
  unattended?: boolean;
}

/** What can decide a call. Of two equally strict grounds, the earlier one is given as the reason. */
const CAUSES = [
  'locked',
  'settings',
  'deny-list',
  'rule',
  'hazard',
  'outward',
  'external',
  'taint',
  'repository',
  'class',
] as const;

export interface Ground {
  decision: Decision;
  cause: (typeof CAUSES)[number];
  reason: string;
  hazard?: Hazard;
  step?: Step;
}

export interface Verdict extends Ground {
  class: CallClass;
  /** Every ground on which the call would ask. */
  asks: Ground[];
}

const DOES: Record<CallClass, string> = {
  read: 'It only reads',
  net: 'It uses the network',
  write: 'It changes files',
  exec: 'It runs a program',
};
const SAYS: Record<Decision, string> = { allow: 'allowed', ask: 'set to ask', deny: 'denied' };

/** Every command of a line is judged, and the strictest result wins. */
export function decide(subject: Subject, policy: Policy, situation: Situation): Verdict {
  const { steps } = subject.facts;
  const callClass = classOf(steps);
  const grounds: Ground[] = policy.damaged ? [{ decision: 'deny', cause: 'settings', reason: policy.damaged }] : [];
  grounds.push(...(subject.barred ?? []), ...hazardGrounds(subject.hazards, subject, policy));
  // Strongest class first, so that the reason for an allow speaks of the command that matters.
  const ordered = [
    ...steps.filter((step) => step.class === callClass),
    ...steps.filter((step) => step.class !== callClass),
  ];
  for (const step of steps.length > 0 ? ordered : [undefined]) {
    for (const ground of stepGrounds(step, subject, policy, situation)) grounds.push(Object.assign(ground, { step }));
  }
  const rank = ({ decision, cause }: Ground): number => DECISIONS.indexOf(decision) * 100 - CAUSES.indexOf(cause);
  const deciding = grounds.reduce((best: Ground, ground) => (rank(ground) > rank(best) ? ground : best));
  const { decision, cause, reason, hazard, step } = deciding;
  const asks = grounds.filter((ground) => ground.decision === 'ask');
  return { decision, cause, reason, hazard, step, class: callClass, asks };
}

function stepGrounds(step: Step | undefined, subject: Subject, policy: Policy, situation: Situation): Ground[] {
  const { call } = subject;
  const stepClass = step?.class ?? 'read';
  const commandRule = step && matchCommand(step, policy.commands);
  const toolRule = matchTool(call, policy);
  const grounds = hazardGrounds(step?.hazards ?? [], subject, policy).filter(
    ({ cause }) => !(cause === 'outward' && commandRule),
  );

  const rule = toolRule?.decision === 'deny' ? toolRule : (commandRule ?? toolRule);
  if (rule) grounds.push(rule);
  else {
    if (call.tool === 'external')
      grounds.push(ask('external', `${call.name} is an external tool, which tori cannot vouch for.`));
    if (situation.taint && isChanging(stepClass)) {
      grounds.push(ask('taint', `The session is tainted: the agent has read outside text, from ${situation.taint}.`));
    }
    grounds.push(...classesOf(step).map((name) => classGround(name, policy, situation)));
  }
  return [...grounds, ...repositoryGrounds(step, call, policy.tightened)];
}

/** `curl -o file` writes, and it uses the network too. */
function classesOf(step: Step | undefined): CallClass[] {
  const fetchesToo = step && step.class !== 'net' && step.words.length > 0 && step.sources.length > 0;
  return fetchesToo ? [step.class, 'net'] : [step?.class ?? 'read'];
}

function classGround(name: CallClass, policy: Policy, { allowed }: Situation): Ground {
  const decision = allowed.has(name) ? 'allow' : policy.classes[name];
  const says = allowed.has(name) ? 'allowed for this session' : SAYS[decision];
  return { decision, cause: 'class', reason: `${DOES[name]}, and the class ${name} is ${says}.` };
}

function hazardGrounds(hazards: Hazard[], subject: Subject, policy: Policy): Ground[] {
  return hazards.map((hazard) => hazardGround(hazard, subject, policy)).filter((ground) => ground !== undefined);
}

function hazardGround(hazard: Hazard, { uncovered }: Subject, policy: Policy): Ground | undefined {
  const gap = uncovered.get(hazard);
  const reason = gap ? `${hazard.reason} No snapshot covers it: ${gap.replace(/\.?$/, '.')}` : hazard.reason;
  if (hazard.severity === 'locked') return { decision: 'deny', cause: 'locked', reason, hazard };

  const chosen = policy.hazards.get(hazard.id);
  const floor = policy.tightened.hazards.get(hazard.id);
  const usual = hazard.severity === 'undoable' ? (gap ? 'ask' : 'allow') : hazard.severity;
  const decision = DECISIONS.findLast((each) => each === (chosen ?? usual) || each === floor) ?? usual;
  if (decision === 'allow') {
    if (usual !== 'allow' || !hazard.targets?.length) return undefined;
    const mayBeBuilt = hazard.targets.some(({ path }) => isRebuiltName(path.slice(path.lastIndexOf('/') + 1)));
    const covers = `A snapshot covers it${mayBeBuilt ? ', apart from what a build makes again' : ''}.`;
    return { decision, cause: 'hazard', reason: `${reason} ${covers}`, hazard };
  }
  // A command rule can let a plain outward action through, but never a secret or a forced push.
  const isPlainOutward = hazard.kind === 'outward' && !/^(secret|force)/.test(hazard.id) && !chosen && !floor;
  return { decision, cause: isPlainOutward && decision === 'ask' ? 'outward' : 'hazard', reason, hazard };
}

/** A repository's own rules are a floor: they ask or deny, whatever the person's policy allows. */
function repositoryGrounds(step: Step | undefined, call: Subject['call'], rules: Rules): Ground[] {
  const byClass = classesOf(step).map((name) => rules.classes[name] && ruleGround(name, rules.classes[name]));
  return [step && matchCommand(step, rules.commands), matchTool(call, rules), ...byClass]
    .filter((ground) => ground !== undefined)
    .map(({ decision, reason }) => ({
      decision,
      cause: 'repository',
      reason: `${reason.slice(0, -1)}, in .tori/settings.json.`,
    }));
}

function matchTool({ tool, name }: Subject['call'], { rules }: Rules): Ground | undefined {
  if (rules.size === 0) return undefined;
  const [own, neutral] = [rules.get(name), rules.get(tool)];
  if (neutral && (neutral === 'deny' || !own)) return ruleGround(tool, neutral);
  return own && ruleGround(name, own);
}

/** The longest rule for the command. A rule for one of its wrappers (`sudo: deny`) can only tighten. */
function matchCommand(step: Step, rules: CommandRule[]): Ground | undefined {
  if (rules.length === 0) return undefined;
  const own = rules.find((rule) => leads(rule, step.words) || leads(rule, step.ruleWords));
  const wrapping = step.wrappers.flatMap((words, index) => {
    const whole = [...step.wrappers.slice(index).flat(), ...step.words];
    const rule = rules.find((each) => leads(each, whole));
    // `npx jest: allow` names the command too; `sudo: allow` does not.
    return rule && (rule.decision !== 'allow' || rule.words.length > words.length) ? [rule] : [];
  });
  const found = [...(own ? [own] : []), ...wrapping];
  const rule = found.toSorted((a, b) => DECISIONS.indexOf(b.decision) - DECISIONS.indexOf(a.decision))[0];
  return rule && ruleGround(rule.words.join(' '), rule.decision);
}

function leads(rule: CommandRule, words: string[]): boolean {
  return rule.words.every((word, index) => word === (index === 0 ? words[0]?.replace(/^.*\//s, '') : words[index]));
}

function ruleGround(name: string, decision: Decision): Ground {
  return { decision, cause: 'rule', reason: `The rule "${name}: ${decision}" applies.` };
}

function ask(cause: Ground['cause'], reason: string): Ground {
  return { decision: 'ask', cause, reason };
}
