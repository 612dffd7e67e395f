// A call becomes a verdict and a route. Nothing is recorded here.
import { needsApproval } from '../approvals/wanted.ts';
import { judge, type Judgement } from '../gate/judge.ts';
import { type Route, route } from '../gate/route.ts';
import { analyseCall } from '../shell/analyse.ts';
import type { Facts, Hazard } from '../shell/facts.ts';
import type { Held } from './ask.ts';
import type { Call, EventOf } from './events.ts';
import type { Parts } from './parts.ts';
import { learnWrittenSecrets } from './written-secrets.ts';

const UNGATED = {
  decision: 'allow',
  cause: 'class',
  reason: 'It ran with no hook, so it could only be recorded.',
  asks: [],
} satisfies Partial<Judgement>;

export interface Weighed extends Held {
  route: Route;
  /** Only an approval of its exact draft lets it through. */
  drafted?: boolean;
  /** The same call, weighed with one hazard more. */
  including(hazard: Hazard): Promise<Weighed>;
}

/** A `dry` run takes no message from a worker's inbox, and leaves git's settings alone. */
export async function weigh(event: EventOf<'call'>, parts: Parts, dry: boolean = false): Promise<Weighed> {
  const { call, ran } = event;
  const { keeper, secrets, log, allowed, git, worker, box } = parts;
  const surroundings = parts.surroundings(call.cwd);
  const facts = analyseCall(call, surroundings);
  for (const { path } of [...(call.files ?? []), ...facts.steps.flatMap((step) => step.named)]) secrets.learn(path);
  learnWrittenSecrets(facts, surroundings, secrets);

  const withHazards = async (hazards: Hazard[]): Promise<Weighed> => {
    const { attended } = parts;
    const court = { surroundings, secrets, uncovered: keeper.uncovered };
    const taint = box?.contains(call) ? undefined : log.taint;
    const judged = await judge(call, facts, hazards, court, { allowed, taint, unattended: !attended });
    const verdict: Judgement = ran ? { ...judged, ...UNGATED } : judged;
    const held = { call, facts, verdict, including: (hazard: Hazard) => withHazards([...hazards, hazard]) };
    return !attended && !ran && verdict.decision !== 'deny' && facts.steps.some(needsApproval)
      ? { ...held, route: 'declined', drafted: true }
      : { ...held, route: route(verdict, { ...event, attended, waits: worker?.waits }) };
  };
  return withHazards([
    ...((!ran && !dry && worker?.steering(call, parts)) || []),
    ...folderRule(call, facts, parts),
    ...(box?.beforeCall(call, parts.launch?.scratch) ?? []),
    ...(call.tool === 'shell' && !dry ? await git.beforeCall(facts, call.id) : []),
  ]);
}

function folderRule(call: Call, { steps }: Facts, { launch }: Parts): Hazard[] {
  const commands = steps.map(({ words }) => words);
  const rule = launch?.folderRule?.(call, commands);
  return rule ? [{ id: 'folder-rule', kind: 'guard', severity: rule.decision, reason: rule.reason }] : [];
}
