// How a verdict is put to the person and to the model.
import type { Facts } from '../shell/facts.ts';
import type { Verdict } from './decide.ts';

const LONGEST_PART = 200;

/** The command of a line that decided it, where that is worth pointing at. */
export function offendingPart({ decision, cause, step }: Verdict, facts: Facts): string | undefined {
  const text = step?.text.trim();
  const matters = cause !== 'class' && cause !== 'taint' ? true : decision === 'deny';
  if (!text || !matters || text === facts.summary.trim() || step?.words.length === 0) return undefined;
  const [line = ''] = text.split('\n', 1);
  return line.length > LONGEST_PART || line !== text ? `${line.slice(0, LONGEST_PART)}…` : line;
}

/** The offending part first, then why. Every other reason to ask follows, since one answer covers them all. */
export function reasonFor(verdict: Verdict, facts: Facts): string {
  const part = offendingPart(verdict, facts);
  return `${part ? `\`${part}\`: ` : ''}${allReasons(verdict)}`;
}

export function allReasons({ decision, reason, asks }: Verdict): string {
  const others = decision === 'ask' ? asks.filter(({ cause }) => cause !== 'class').map((ask) => ask.reason) : [];
  const reasons = [...new Set([reason, ...others])];
  return reasons.slice(0, 4).join(' ') + (reasons.length > 4 ? ` And ${reasons.length - 4} more.` : '');
}

export function declinedReason(reason: string): string {
  return `${reason} That needs a person's yes, and nobody is watching this session.`;
}

/** What the model should do after a refusal. */
export function adviceFor({ hazard, cause }: Verdict): string {
  if (hazard?.advice) return hazard.advice;
  if (cause === 'settings') return 'Stop, and tell the person.';
  return 'Do not try to get the same effect another way. Go on with what you can do without it, and tell the person what was left.';
}
