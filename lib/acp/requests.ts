// The agent's requests that wait for the gate. An allow is no objection: the request then goes to the editor.
import { objectOf, textOf } from '../agents/shared/payload.ts';
import type { Call } from '../session/events.ts';
import { choosing, chosenOption } from './dialog.ts';
import { type Message, type Peer, withParams } from './peer.ts';
import { withSessionEnv } from './terminals.ts';
import type { Thread } from './thread.ts';
import { fileCall, terminalCall } from './translate.ts';

export interface Held {
  message: Message;
  thread: Thread;
  editor: Peer;
  agent: Peer;
  /** The agent has taken the request back. */
  withdrawn: AbortSignal;
}

export const PERMISSION = 'session/request_permission';
export const GATED: Record<string, (held: Held) => Promise<void>> = {
  [PERMISSION]: permission,
  'fs/read_text_file': file,
  'fs/write_text_file': file,
  'terminal/create': terminal,
};

const CANCELLED = { outcome: { outcome: 'cancelled' } };
const REQUEST_CANCELLED = -32800;

async function permission({ message, thread, editor, agent, withdrawn }: Held): Promise<void> {
  const { options } = message.params;
  const [toolCall, once] = [objectOf(message.params.toolCall), choosing('allow_once', options)];
  const { hooked } = thread.opened;
  if (hooked) {
    const isAnswered = once && hooked.takeApproval(textOf(toolCall.toolCallId));
    return isAnswered ? agent.answer(message, once) : editor.forward(message);
  }

  const { toolCalls, terminals } = thread;
  const tracked = toolCalls.merge(toolCall);
  await terminals.flush();
  const reply = await toolCalls.judge(tracked);
  const isCancelled = withdrawn.aborted || thread.turn.signal.aborted;
  if (reply.decision === 'deny' || isCancelled) {
    await toolCalls.answered(tracked, false);
    if (isCancelled) return agent.answer(message, CANCELLED);
    // The answer has no place for a reason, so only the person gets it.
    thread.say(reply.message);
    return agent.answer(message, choosing('reject_once', options) ?? CANCELLED);
  }
  if (reply.approved && once) {
    await toolCalls.answered(tracked, true);
    return agent.answer(message, once);
  }
  await editor.forward(message, ({ fields }) =>
    toolCalls.answered(tracked, textOf(chosenOption(fields.result, options)?.kind).startsWith('allow')),
  );
}

async function file(held: Held): Promise<void> {
  const { message, thread, editor } = held;
  const call = fileCall(message.method, message.params, thread.opened.cwd);
  const behind = thread.toolCalls.behind(call);
  if (behind?.state === 'permitted') return editor.forward(message);
  if (behind) behind.state = 'settled';
  if (!(await passes(call, held))) return;
  await editor.forward(message, ({ fields: { error, result } }) =>
    thread.turns.finish(call.id, { status: error ? 'failed' : 'ok', output: textOf(objectOf(result).content) }),
  );
}

async function terminal(held: Held): Promise<void> {
  const { message, thread, editor } = held;
  const { session } = thread.opened.run;
  const { call, bare, variables } = terminalCall(message.params, thread.opened.cwd);
  const behind = thread.toolCalls.behind(bare);
  const permitted = behind?.state === 'permitted' ? behind.call : undefined;
  // One permission covers one run.
  if (behind) behind.state = 'settled';
  // The person was not shown the variables, which must not give the command another meaning.
  const isCovered =
    permitted &&
    !variables.some((name) => bare.command?.includes(name)) &&
    (variables.length === 0 || !(await session.unhooked.objects(call, { calls: [permitted], since: Date.now() })));
  if (!isCovered) await thread.turns.finish(permitted?.id, { status: 'rejected' });
  if (!isCovered && !(await passes(call, held, permitted !== undefined))) return;
  const { id } = isCovered ? permitted : call;
  await editor.forward(withParams(message, withSessionEnv(message.params, session.env)), async ({ fields }) => {
    const started = textOf(objectOf(fields.result).terminalId);
    if (!started) return thread.turns.finish(id, { status: 'rejected' });
    thread.terminals.add(started, id);
    // From here on, the terminal says how the call ends.
    if (behind) behind.call = undefined;
  });
}

/** The editor carries these out with no question of its own, so an ordinary ask is put to the person here. */
async function passes(call: Call, { message, thread, agent, withdrawn }: Held, wasAsked = false): Promise<boolean> {
  await thread.terminals.flush();
  const reply = await thread.turns.gate(call, { agentChecks: wasAsked, agentAsks: false });
  if (reply.decision === 'deny') agent.refuse(message, reply.message ?? 'tori denied this call.');
  else if (withdrawn.aborted) {
    await thread.turns.finish(call.id, { status: 'rejected' });
    agent.refuse(message, 'Request cancelled', REQUEST_CANCELLED);
  } else return true;
  return false;
}
