// What is kept of a call: its decision, what watches it while it runs, and its result.
import { policyFor } from '../gate/policy.ts';
import { taintSource } from '../gate/taint.ts';
import { type CallFacts, callFacts, resultFacts } from '../journal/facts.ts';
import type { Decision } from '../journal/records.ts';
import { classOf, isChanging } from '../shell/class.ts';
import type { Facts } from '../shell/facts.ts';
import { shorten } from '../text.ts';
import type { Held } from './ask.ts';
import { type Call, type Outcome, SCRIPT } from './events.ts';
import { recordLateWrites } from './late-writes.ts';
import type { Parts } from './parts.ts';
import type { Weighed } from './weigh.ts';

const LONGEST_SUMMARY = 2000;
/** Calls whose result never comes are forgotten, oldest first, past this many. */
const MOST_OPEN = 5000;
const MOST_REFUSALS = 20;
/** About what an agent takes to send a result to its model. On a small machine a snapshot would compete with that. */
const SENDING_MS = 15;

export interface Entry {
  decision: Decision;
  reason: string;
  /** How a question was answered. */
  outcome?: Decision;
  snapshot?: string;
}

export class Ledger {
  /** What was refused only because the project was not trusted. */
  readonly refusedUntrusted = new Set<string>();
  private readonly open = new Map<string, { call: Call; facts: Facts; before: CallFacts }>();

  constructor(private readonly parts: Parts) {}

  get anyOpen(): boolean {
    return this.open.size > 0;
  }

  /** Nothing runs until it is in both the audit log and the journal. */
  async enter(weighed: Weighed, { decision, reason, outcome = decision, snapshot }: Entry): Promise<void> {
    const { call, facts, verdict } = weighed;
    const { log, source } = this.parts;
    const before = callFacts(call, facts, source);
    const texts = await this.audit(weighed, outcome, reason);
    log.record({
      type: 'call',
      id: call.id,
      tool: call.tool,
      name: call.name,
      summary: texts.summary,
      class: verdict.class,
      decision,
      reason: texts.reason,
      declined: weighed.route === 'declined' || verdict.cause === 'deny-list' || undefined,
      drafted: weighed.drafted || undefined,
      fetches: outcome === 'deny' ? undefined : this.sourceOf(facts, { status: 'ok' }),
      subagent: call.subagent,
      hazards: verdict.hazards.length > 0 ? [...new Set(verdict.hazards.map(({ id }) => id))] : undefined,
      ...before,
      snapshot,
    });
    if (outcome !== 'deny') return this.start(call, facts, before);
    this.drop(call.id, false);
    const wantedTrust = decision === 'deny' && verdict.hazard?.kind === 'untrusted';
    if (wantedTrust && this.refusedUntrusted.size < MOST_REFUSALS) this.refusedUntrusted.add(texts.summary);
  }

  /** Gives the texts as they were logged. */
  async audit(
    { call, facts, verdict }: Held,
    decision: Decision,
    why: string,
  ): Promise<Record<'summary' | 'reason', string>> {
    const { log, secrets } = this.parts;
    // Redacted before it is cut, or the start of a secret could be left.
    const summary = shorten(secrets.redact(facts.summary), LONGEST_SUMMARY);
    const texts = { summary, reason: secrets.redact(why) };
    const tool = call.tool === 'external' || call.tool === 'bookkeeping' ? call.name : call.tool;
    await log.audit({ decision, tool, class: verdict.class, ...texts });
    return texts;
  }

  /** Records a call's end. A background command may end twice. */
  async result(id: string, outcome: Outcome): Promise<void> {
    const { log, secrets, source, observers, keeper } = this.parts;
    const running = this.open.get(id);
    if (!running) return;
    const { call, facts, before } = running;
    const { status, exit, ms, output } = outcome;
    const observed = await observers.callEnded(id);
    const changes = isChanging(classOf(facts.steps));
    if (changes) await recordLateWrites(this.parts, true);
    // A file tool answers only for its own files, so its snapshot can wait. A command's must not take in the person's edits.
    const canWait = changes && status === 'ok' && call.tool !== 'shell' && !!call.files?.length;
    if (canWait) this.release(id);
    else if (status !== 'background') this.drop(id, status !== 'rejected');

    try {
      const from = this.sourceOf(facts, outcome);
      if (from && log.taint === undefined) log.record({ type: 'taint', id, source: from });
      const shown = output ? secrets.shownIn(output) : [];
      const found = resultFacts(call, facts, before, outcome, source);
      log.record({ type: 'result', id, status, exit, ms, ...found, ...observed, ...(shown.length > 0 && { shown }) });
    } finally {
      if (canWait) await this.parts.pause(SENDING_MS).then(() => void keeper.afterCall(id));
    }
  }

  private async start(call: Call, facts: Facts, before: CallFacts): Promise<void> {
    const { origins, git, leftovers, observers, witness } = this.parts;
    this.open.set(call.id, { call, facts, before });
    origins?.callStarted(call);
    if (call.name !== SCRIPT) git.letThrough(call.id);
    if (call.tool === 'shell') leftovers.callStarted(call.id, facts.steps, witness !== undefined);
    await observers.callStarted(call, facts);
    if (this.open.size > MOST_OPEN) this.drop(this.open.keys().next().value ?? '', true);
  }

  /** With `ran`, what the call changed is recorded. */
  private drop(id: string, ran: boolean): void {
    this.release(id);
    void this.parts.keeper.afterCall(id, { ran });
  }

  private release(id: string): void {
    const { origins, leftovers, git } = this.parts;
    this.open.delete(id);
    origins?.callEnded(id);
    leftovers.callEnded(id);
    git.afterCall(id);
  }

  private sourceOf(facts: Facts, outcome: Outcome): string | undefined {
    if (facts.steps.every((step) => step.sources.length === 0)) return undefined;
    const source = taintSource(facts, outcome, policyFor(this.parts.project.root).trustedSources);
    return source && this.parts.secrets.redact(source);
  }
}
