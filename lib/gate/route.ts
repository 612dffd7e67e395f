// Who answers an ask: nobody, the agent's usual prompt, the agent's dialog, or tori's own prompt.
import type { Verdict } from './decide.ts';

export type Route = 'settled' | 'declined' | 'left to the agent' | "agent's dialog" | "tori's prompt";

export interface Audience {
  attended: boolean;
  /** Nobody is there, but its asks are parked in the inbox. */
  waits?: boolean;
  agentChecks: boolean;
  agentAsks: boolean;
}

export function route(verdict: Verdict, { attended, waits, agentChecks, agentAsks }: Audience): Route {
  if (verdict.decision !== 'ask') return 'settled';
  if (!attended) return waits ? "tori's prompt" : 'declined';
  // No agent prompts for a read by itself, so leaving one to it would let it through unasked.
  if (agentChecks && onlyClassAsks(verdict) && verdict.asks.every(({ step }) => step && step.class !== 'read')) {
    return 'left to the agent';
  }
  // Only tori's prompt can offer to clear the taint or to trust the folder.
  return agentAsks && !offers(verdict).some((offer) => offer !== 'class') ? "agent's dialog" : "tori's prompt";
}

/** What tori's prompt offers besides allowing once and denying. */
export function offers(verdict: Verdict): ('class' | 'untaint' | 'trust')[] {
  if (onlyClassAsks(verdict)) return ['class'];
  return [
    ...(verdict.asks.some(({ cause }) => cause === 'taint') ? (['untaint'] as const) : []),
    ...(verdict.asks.some(({ hazard }) => hazard?.kind === 'untrusted') ? (['trust'] as const) : []),
  ];
}

function onlyClassAsks({ asks }: Verdict): boolean {
  return asks.every(({ cause }) => cause === 'class');
}
