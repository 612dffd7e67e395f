import path from 'node:path';
import type { Draft } from '../../approvals/drafts.ts';
import { awaitAnswer, requestApproval, spendApproval } from '../../approvals/session.ts';
import { ToriError } from '../../errors.ts';
import { explainer } from '../../gate/explain.ts';
import { declinedReason, reasonFor } from '../../gate/wording.ts';
import type { Parts } from '../../session/parts.ts';
import { auditUntaint } from '../../session/untaint.ts';
import { weigh } from '../../session/weigh.ts';
import { randomToken } from '../../token.ts';
import { nameOf } from '../caller.ts';
import { methodsFor } from '../methods.ts';
import { type Context, type Handlers, liveOf } from './context.ts';

const DRAFTED = 'It goes through only once a person has approved its exact draft.';

const partsOf = (context: Context): Parts => liveOf(context).session.parts;

export const sessionHandlers = {
  'session.role': (_params, { caller: { role } }) => ({
    role,
    methods: methodsFor(role).flatMap(([name, { socket }]) => (socket ? name : [])),
  }),
  'session.turn'(_params, context) {
    const { log, inOrder } = partsOf(context);
    return inOrder(() => {
      const turn = log.started ? log.marks.turn() : undefined;
      if (!turn) throw new ToriError('This session has had no turn yet.');
      return {
        session: log.id,
        turn: turn.index,
        verdict: turn.verdict,
        marks: turn.badges.map(({ text, detail }) => (detail ? `${text}: ${detail}` : text)),
        changed: turn.changed.map(({ path }) => path),
        secrets: turn.secrets.map(({ path, claim }) => ({ path, claim })),
        blindEdits: turn.blindEdits.map(({ path }) => path),
        checks: turn.checks.map(({ command, result, why }) => ({ command, result, why })),
        taintedBy: log.taint ?? null,
      };
    });
  },
  async 'session.explain'({ command, cwd = '' }, { live }) {
    if (!live) return explainer(path.resolve(cwd), {})(command);
    const { project, secrets } = live.session.parts;
    const call = { id: '', tool: 'shell', name: 'shell', cwd: path.resolve(project.root, cwd), command } as const;
    const event = { type: 'call', call, agentChecks: false, agentAsks: false } as const;
    const { verdict, facts, route, drafted } = await weigh(event, live.session.parts, true);
    const plain = reasonFor(verdict, facts);
    const reason = drafted ? `${plain} ${DRAFTED}` : route === 'declined' ? declinedReason(plain) : plain;
    return {
      decision: route === 'declined' ? 'deny' : verdict.decision,
      class: verdict.class,
      reason: secrets.redact(reason),
      hazards: verdict.hazards.map(({ id, kind, reason, advice }) => ({
        id,
        kind,
        reason: secrets.redact(reason),
        advice,
      })),
    };
  },
  'session.snapshot'(_params, context) {
    const { keeper, project, inOrder } = partsOf(context);
    return inOrder(async () => {
      const call = { id: randomToken(), tool: 'bookkeeping', name: 'snapshot', cwd: project.root } as const;
      const snapshot = await keeper.beforeCall(call).finally(() => keeper.afterCall(call.id, { ran: false }));
      return { snapshot };
    });
  },
  'session.insert': ({ text }, context) => liveOf(context).insert(text),
  async 'session.untaint'({ by }, context) {
    const { session } = liveOf(context);
    const { log, secrets } = session.parts;
    const source = await session.untaint();
    await auditUntaint(log.started ? log.id : '-', log.agent, source, secrets.redact(by ?? nameOf(context.caller)));
    return source;
  },
  async 'approval.request'({ draft, cwd = '' }, context) {
    const parts = partsOf(context);
    return shown(await requestApproval(parts, draft, path.resolve(parts.project.root, cwd)), parts);
  },
  async 'approval.wait'({ id, seconds }, context) {
    const parts = partsOf(context);
    return shown(await awaitAnswer(parts, id, seconds * 1000, liveOf(context).signal), parts);
  },
  'approval.spend': ({ id }, context) => spendApproval(partsOf(context), id),
} satisfies Handlers;

function shown({ id, state, summary, answer }: Draft, { secrets }: Parts): Record<string, string | undefined> {
  return { id, state, summary: secrets.redact(summary), note: answer?.note, replacedBy: answer?.replacedBy };
}
