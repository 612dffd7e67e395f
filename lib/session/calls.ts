// One tool call, from the hook that holds it to its result.
import { needsApproval, readsPull } from '../approvals/wanted.ts';
import { messageOf } from '../errors.ts';
import { judge, type Judgement } from '../gate/judge.ts';
import { policyFor } from '../gate/policy.ts';
import { type Route, route } from '../gate/route.ts';
import { taintSource } from '../gate/taint.ts';
import { adviceFor, declinedReason, reasonFor } from '../gate/wording.ts';
import { analyseCall } from '../shell/analyse.ts';
import { isChanging } from '../shell/class.ts';
import type { Facts, Hazard, Step } from '../shell/facts.ts';
import { visible } from '../terminal/sanitise.ts';
import { askPerson, type Held } from './ask.ts';
import type { Call, EventOf, Outcome, Reply } from './events.ts';
import { type CallFacts, callFacts, resultFacts } from './journal-facts.ts';
import { recordLateWrites } from './late-writes.ts';
import type { Parts } from './parts.ts';
import type { Decision } from './records.ts';
import { learnWrittenSecrets } from './written-secrets.ts';

/** The tool's name for a command that a script started, and that was caught below the gate. */
export const SCRIPT = 'script';

const LONGEST_SUMMARY = 2000;
/** Calls whose result never comes are forgotten, oldest first, past this many. */
const MOST_OPEN = 5000;
const MOST_REFUSALS = 20;

interface Weighed extends Held {
  route: Route;
  snapshot?: string;
  /** Only an approval of its exact draft lets it through. */
  drafted?: boolean;
}

export class Calls {
  /** What was refused only because the project was not trusted. */
  readonly refusedUntrusted = new Set<string>();
  private readonly open = new Map<string, { call: Call; facts: Facts; before: CallFacts }>();

  constructor(private readonly parts: Parts) {}

  async gate(event: EventOf<'call'>): Promise<Reply> {
    const { inOrder } = this.parts;
    let reads: Step[] = [];
    const first = await inOrder(async () => {
      const weighed = await this.weigh(event);
      if (weighed.drafted) return weighed;
      if (!this.parts.attended) reads = weighed.facts.steps.filter(readsPull);
      if (weighed.route !== "tori's prompt") return this.settle(weighed);
      await this.audit(weighed, 'ask', reasonFor(weighed.verdict, weighed.facts));
      return weighed;
    });
    for (const step of 'decision' in first && first.decision === 'deny' ? [] : reads)
      await (await import('../approvals/heads.ts')).noteRead(this.parts, step);
    if ('decision' in first) return first;
    if (first.drafted) return this.byApproval(first);
    const resolution = await askPerson(first, this.parts);
    return resolution === 'again' ? this.gate(event) : inOrder(() => this.answered(first, resolution));
  }

  /** Records a call's end. A background command may end twice. */
  async result(id: string, outcome: Outcome): Promise<void> {
    const { log, secrets, source } = this.parts;
    const running = this.open.get(id);
    if (!running) return;
    const { call, facts, before } = running;
    const { status, exit, ms, output } = outcome;
    const observed = await this.parts.observers.callEnded(id);
    if (facts.steps.some((step) => isChanging(step.class))) await recordLateWrites(this.parts, true);
    if (status !== 'background') this.release(id, status !== 'rejected');

    const from = this.sourceOf(facts, outcome);
    if (from && log.taint === undefined) log.record({ type: 'taint', id, source: from });
    const shown = output ? secrets.shownIn(output) : [];
    const found = resultFacts(call, facts, before, outcome, source);
    log.record({ type: 'result', id, status, exit, ms, ...found, ...observed, ...(shown.length > 0 && { shown }) });
  }

  /** What the gate would do with the call. Nothing is recorded. */
  preview(call: Call): Promise<Weighed> {
    return this.weigh({ type: 'call', call, agentChecks: false, agentAsks: false }, true);
  }

  private async weigh(event: EventOf<'call'>, dry: boolean = false): Promise<Weighed> {
    const { call } = event;
    const { keeper, secrets, log, allowed, git, worker, box, launch } = this.parts;
    const surroundings = this.parts.surroundings(call.cwd);
    const facts = analyseCall(call, surroundings);
    for (const { path } of [...(call.files ?? []), ...facts.steps.flatMap((step) => step.named)]) secrets.learn(path);
    learnWrittenSecrets(facts, surroundings, secrets);

    const found = [
      ...((!event.ran && !dry && worker?.steering(call, this.parts)) || []),
      ...this.folderRule(call, facts),
      ...(box?.beforeCall(call, launch?.scratch) ?? []),
      ...(call.tool === 'shell' && !dry ? await git.beforeCall(facts, call.id) : []),
    ];
    const weigh = async (hazards: Hazard[]): Promise<Weighed> => {
      const court = { surroundings, secrets, uncovered: keeper.uncovered };
      const taint = box?.contains(call) ? undefined : log.taint;
      const judged = await judge(call, facts, hazards, court, { allowed, taint, unattended: !this.parts.attended });
      const verdict: Judgement = event.ran ? { ...judged, ...UNGATED } : judged;
      return {
        call,
        facts,
        verdict,
        route: route(verdict, { ...event, attended: this.parts.attended, waits: worker?.waits }),
      };
    };
    const weighed = await weigh(found);
    if (!this.parts.attended && !event.ran && weighed.verdict.decision !== 'deny' && facts.steps.some(needsApproval)) {
      git.afterCall(call.id);
      return { ...weighed, route: 'declined', drafted: true };
    }
    if (dry || weighed.verdict.decision === 'deny' || weighed.route === 'declined' || weighed.route === "tori's prompt")
      return weighed;
    try {
      return { ...weighed, snapshot: await this.snapshot(weighed) };
    } catch (error) {
      return weigh([
        ...found,
        { id: 'no-snapshot', kind: 'opaque', severity: 'ask', reason: messageOf(error).replace(/\.?$/, '.') },
      ]);
    }
  }

  private folderRule(call: Call, { steps }: Facts): Hazard[] {
    const rule = this.parts.launch?.folderRule?.(
      call,
      steps.map(({ words }) => words),
    );
    return rule ? [{ id: 'folder-rule', kind: 'guard', severity: rule.decision, reason: rule.reason }] : [];
  }

  private async snapshot({ call, verdict }: Held): Promise<string | undefined> {
    const { keeper, witness } = this.parts;
    if (isChanging(verdict.class)) await recordLateWrites(this.parts, this.open.size > 0);
    if (isChanging(verdict.class)) return keeper.beforeCall(call);
    // What an agent without hooks has written must be on record before a later read makes the file seen.
    return witness && keeper.beforeCall(call).catch(() => undefined);
  }

  /** Every way but tori's own prompt. */
  private async settle(weighed: Weighed): Promise<Reply> {
    const { verdict, facts } = weighed;
    const plain = reasonFor(verdict, facts);
    if (weighed.route === 'left to the agent') {
      await this.commit(weighed, 'ask', `${plain} Left to the agent's own permission checks.`);
      return { decision: 'allow' };
    }
    const [decision, reason] =
      weighed.route === 'declined' ? (['deny', declinedReason(plain)] as const) : [verdict.decision, plain];
    await this.commit(weighed, decision, reason);
    if (decision === 'allow') return { decision };
    return { decision, message: this.message(decision === 'deny' ? `${reason} ${adviceFor(verdict)}` : reason) };
  }

  private async byApproval(weighed: Weighed): Promise<Reply> {
    const { inOrder } = this.parts;
    const { attempt } = await import('../approvals/attempt.ts');
    const { done, message } = await attempt(weighed, this.parts, {
      declined: (reason, drafted) => inOrder(() => this.commit({ ...weighed, drafted }, 'deny', reason)),
      started: (reason) => inOrder(() => this.commit({ ...weighed, route: 'settled' }, 'allow', reason)),
      ended: (ok) => inOrder(() => this.result(weighed.call.id, { status: ok ? 'ok' : 'failed' })),
    });
    return { decision: 'deny', done, message: this.message(message) };
  }

  private async answered(weighed: Weighed, { allowed, said }: { allowed: boolean; said: string }): Promise<Reply> {
    const reason = `${reasonFor(weighed.verdict, weighed.facts)} ${said}`;
    // Only now, so that it holds whatever the person changed while the question was open.
    const snapshot = allowed ? await this.snapshotAsPromised(weighed) : undefined;
    await this.commit({ ...weighed, snapshot }, 'ask', reason, allowed ? 'allow' : 'deny');
    if (allowed) return { decision: 'allow', approved: true, message: this.message(said) };
    this.parts.log.record({ type: 'result', id: weighed.call.id, status: 'rejected' });
    return { decision: 'deny', message: this.message(reason) };
  }

  /** The question said that a snapshot would be taken, unless it was about there being none. */
  private snapshotAsPromised(weighed: Weighed): Promise<string | undefined> {
    return this.snapshot(weighed).catch((error) => {
      if (weighed.verdict.hazards.some(({ id }) => id === 'no-snapshot')) return undefined;
      throw error;
    });
  }

  /** Nothing runs until it is in both the audit log and the journal. `outcome` is how a question was answered. */
  private async commit(
    weighed: Weighed,
    decision: Decision,
    reason: string,
    outcome: Decision = decision,
  ): Promise<void> {
    const { call, facts, verdict, snapshot } = weighed;
    const { log, secrets, source } = this.parts;
    const before = callFacts(call, facts, source);
    const summary = this.summary(facts);
    await this.audit(weighed, outcome, reason);
    log.record({
      type: 'call',
      id: call.id,
      tool: call.tool,
      name: call.name,
      summary,
      class: verdict.class,
      decision,
      reason: secrets.redact(reason),
      declined: weighed.route === 'declined' || verdict.cause === 'deny-list' || undefined,
      drafted: weighed.drafted || undefined,
      fetches: outcome === 'deny' ? undefined : this.sourceOf(facts, { status: 'ok' }),
      subagent: call.subagent,
      hazards: verdict.hazards.length > 0 ? [...new Set(verdict.hazards.map(({ id }) => id))] : undefined,
      ...before,
      snapshot,
    });
    if (outcome !== 'deny') this.open.set(call.id, { call, facts, before });
    else this.release(call.id, false);
    if (outcome !== 'deny') this.parts.origins?.callStarted(call);
    if (outcome !== 'deny' && call.name !== SCRIPT) this.parts.git.letThrough(call.id);
    if (outcome !== 'deny' && call.tool === 'shell')
      this.parts.leftovers.callStarted(call.id, facts.steps, this.parts.witness !== undefined);
    if (outcome !== 'deny') await this.parts.observers.callStarted(call, facts);
    if (this.open.size > MOST_OPEN) this.release(this.open.keys().next().value ?? '', true);
    const wantedTrust = decision === 'deny' && verdict.hazard?.kind === 'untrusted';
    if (wantedTrust && this.refusedUntrusted.size < MOST_REFUSALS) this.refusedUntrusted.add(summary);
  }

  private sourceOf(facts: Facts, outcome: Outcome): string | undefined {
    if (facts.steps.every((step) => step.sources.length === 0)) return undefined;
    const source = taintSource(facts, outcome, policyFor(this.parts.project.root).trustedSources);
    return source && this.parts.secrets.redact(source);
  }

  private release(id: string, ran: boolean): void {
    this.open.delete(id);
    this.parts.origins?.callEnded(id);
    this.parts.leftovers.callEnded(id);
    this.parts.git.afterCall(id);
    void this.parts.keeper.afterCall(id, { ran });
  }

  private audit({ call, facts, verdict }: Held, decision: Decision, reason: string): Promise<void> {
    const { log, secrets } = this.parts;
    const tool = call.tool === 'external' || call.tool === 'bookkeeping' ? call.name : call.tool;
    return log.audit({
      decision,
      tool,
      class: verdict.class,
      summary: this.summary(facts),
      reason: secrets.redact(reason),
    });
  }

  /** Redacted before it is cut, or the start of a secret could be left. */
  private summary({ summary }: Facts): string {
    const text = this.parts.secrets.redact(summary);
    return text.length > LONGEST_SUMMARY ? `${text.slice(0, LONGEST_SUMMARY)}…` : text;
  }

  private message(text: string): string {
    return `tori: ${visible(this.parts.secrets.redact(text))}`;
  }
}

const UNGATED = {
  decision: 'allow',
  cause: 'class',
  reason: 'It ran with no hook, so it could only be recorded.',
  asks: [],
} satisfies Partial<Judgement>;
