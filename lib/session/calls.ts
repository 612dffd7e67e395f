// One tool call, from the hook that holds it to its answer: weigh it, ask if need be, take a snapshot, record, reply.
import { readsPull } from '../approvals/wanted.ts';
import { messageOf } from '../errors.ts';
import { adviceFor, declinedReason, reasonFor } from '../gate/wording.ts';
import { isChanging } from '../shell/class.ts';
import { visible } from '../terminal/sanitise.ts';
import { askPerson, type Held } from './ask.ts';
import type { EventOf, Reply } from './events.ts';
import { recordLateWrites } from './late-writes.ts';
import type { Ledger } from './ledger.ts';
import type { Parts } from './parts.ts';
import { weigh, type Weighed } from './weigh.ts';

const NO_SNAPSHOT = { id: 'no-snapshot', kind: 'opaque', severity: 'ask' } as const;

/** A call that has no reply yet waits for the person or an approval, which must not hold up the session's other events. */
interface Progress {
  weighed: Weighed;
  reply?: Reply;
}

export class Calls {
  constructor(
    private readonly parts: Parts,
    private readonly ledger: Ledger,
  ) {}

  async gate(event: EventOf<'call'>): Promise<Reply> {
    const { parts } = this;
    const { weighed, reply } = await parts.inOrder(async () => this.advance(await weigh(event, parts)));
    if (weighed.drafted) return this.byApproval(weighed);
    for (const step of reply?.decision === 'deny' || parts.attended ? [] : weighed.facts.steps.filter(readsPull))
      await (await import('../approvals/heads.ts')).noteRead(parts, step);
    if (reply) return reply;
    const resolution = await askPerson(weighed, parts);
    return resolution === 'again' ? this.gate(event) : parts.inOrder(() => this.answered(weighed, resolution));
  }

  private async advance(weighed: Weighed): Promise<Progress> {
    const { call, facts, verdict, route } = weighed;
    if (weighed.drafted) {
      this.parts.git.afterCall(call.id);
      return { weighed };
    }
    if (route === "tori's prompt") {
      await this.ledger.audit(weighed, 'ask', reasonFor(verdict, facts));
      return { weighed };
    }
    let snapshot: string | undefined;
    try {
      const mayRun = verdict.decision !== 'deny' && route !== 'declined';
      if (mayRun && !lacksSnapshot(weighed)) snapshot = await this.snapshot(weighed);
    } catch (error) {
      return this.advance(await weighed.including({ ...NO_SNAPSHOT, reason: messageOf(error).replace(/\.?$/, '.') }));
    }
    return { weighed, reply: await this.settle(weighed, snapshot) };
  }

  private async settle(weighed: Weighed, snapshot: string | undefined): Promise<Reply> {
    const { verdict, facts, route } = weighed;
    const plain = reasonFor(verdict, facts);
    if (route === 'left to the agent') {
      const reason = `${plain} Left to the agent's own permission checks.`;
      await this.ledger.enter(weighed, { decision: 'ask', reason, snapshot });
      return { decision: 'allow' };
    }
    const [decision, reason] =
      route === 'declined' ? (['deny', declinedReason(plain)] as const) : [verdict.decision, plain];
    await this.ledger.enter(weighed, { decision, reason, snapshot });
    if (decision === 'allow') return { decision };
    return { decision, message: this.message(decision === 'deny' ? `${reason} ${adviceFor(verdict)}` : reason) };
  }

  private async answered(weighed: Weighed, { allowed, said }: { allowed: boolean; said: string }): Promise<Reply> {
    const reason = `${reasonFor(weighed.verdict, weighed.facts)} ${said}`;
    if (!allowed) {
      await this.ledger.enter(weighed, { decision: 'ask', reason, outcome: 'deny' });
      this.parts.log.record({ type: 'result', id: weighed.call.id, status: 'rejected' });
      return { decision: 'deny', message: this.message(reason) };
    }
    // Only now, so that it holds whatever the person changed meanwhile. The question promised one, or said that there is none.
    const snapshot = await this.snapshot(weighed).catch((error) => {
      if (lacksSnapshot(weighed)) return undefined;
      throw error;
    });
    await this.ledger.enter(weighed, { decision: 'ask', reason, outcome: 'allow', snapshot });
    return { decision: 'allow', approved: true, message: this.message(said) };
  }

  private async byApproval(weighed: Weighed): Promise<Reply> {
    const { ledger, parts } = this;
    const { inOrder } = parts;
    const { attempt } = await import('../approvals/attempt.ts');
    const { done, message } = await attempt(weighed, parts, {
      declined: (reason, drafted) => inOrder(() => ledger.enter({ ...weighed, drafted }, { decision: 'deny', reason })),
      started: (reason) => inOrder(() => ledger.enter({ ...weighed, route: 'settled' }, { decision: 'allow', reason })),
      ended: (ok) => inOrder(() => ledger.result(weighed.call.id, { status: ok ? 'ok' : 'failed' })),
    });
    return { decision: 'deny', done, message: this.message(message) };
  }

  private async snapshot({ call, verdict }: Held): Promise<string | undefined> {
    const { keeper, witness } = this.parts;
    // What an agent without hooks has written must be on record before a later read makes the file seen.
    if (!isChanging(verdict.class)) return witness && keeper.beforeCall(call).catch(() => undefined);
    await recordLateWrites(this.parts, this.ledger.anyOpen);
    return keeper.beforeCall(call);
  }

  private message(text: string): string {
    return `tori: ${visible(this.parts.secrets.redact(text))}`;
  }
}

function lacksSnapshot({ verdict }: Held): boolean {
  return verdict.hazards.some(({ id }) => id === NO_SNAPSHOT.id);
}
