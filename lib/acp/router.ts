// Which of the messages between editor and agent tori acts on. Every other one is passed on as it came.
import { agentCalling } from '../agents/acp.ts';
import { objectOf, textOf } from '../agents/shared/payload.ts';
import { warn } from '../cli/output.ts';
import { messageOf, ToriError } from '../errors.ts';
import type { Setup } from './open.ts';
import { type Message, type Peer, withParams } from './peer.ts';
import { GATED, PERMISSION } from './requests.ts';
import { Thread } from './thread.ts';

const VERSION = 1;

/** What to do with a message instead of passing it on. The next from the same side waits for it. */
export type Handler = () => void | Promise<void>;

export class Router {
  private readonly threads = new Map<string, Thread>();
  /** Those that the agent has not yet answered for, with the id that the editor asked for. */
  private readonly opening = new Map<Thread, string>();
  /** The session that each subagent's own session belongs to. */
  private readonly parents = new Map<string, string>();
  private readonly held = new Map<unknown, AbortController>();

  constructor(
    private readonly setup: Setup,
    private readonly editor: Peer,
    private readonly agent: Peer,
  ) {}

  fromEditor(message: Message): Handler | undefined {
    const thread = this.threadOf(message);
    switch (message.method) {
      case 'initialize':
        return () => this.initialize(message);
      case 'session/new':
      case 'session/load':
      case 'session/resume':
      case 'session/fork':
      case 'session/options':
        return () => this.open(message);
      case 'session/prompt':
        return () => this.prompt(message);
      case 'session/cancel':
        return () => (thread?.turn.abort(), this.agent.forward(message));
      case 'session/close':
      case 'session/delete':
        return thread && (() => this.agent.forward(message, ({ fields }) => (fields.error ? true : this.drop(thread))));
    }
    return undefined;
  }

  fromAgent(message: Message): Handler | undefined {
    const { method, params } = message;
    const thread = this.threadOf(message);
    if (Object.hasOwn(GATED, method)) return () => this.hold(message);
    if (method === '$/cancel_request') {
      const held = this.held.get(params.requestId);
      return held && (() => held.abort());
    }
    // What a session replays while it is being loaded has no thread yet, and is not recorded again.
    if (!thread) return undefined;
    if (method.startsWith('terminal/')) {
      return () =>
        this.editor.forward(message, ({ fields: { error, result } }) =>
          error ? true : thread.terminals.heard(method, textOf(params.terminalId), objectOf(result)),
        );
    }
    const update = method === 'session/update' ? objectOf(params.update) : {};
    const [kind, child] = [textOf(update.sessionUpdate), textOf(update.subagentSessionId ?? update.sessionId)];
    if (kind.startsWith('subagent') && child) this.parents.set(child, thread.id);
    if (kind !== 'tool_call' && kind !== 'tool_call_update') return undefined;
    return async () => {
      await this.editor.forward(message);
      await thread.update(update);
    };
  }

  async close(code: number): Promise<void> {
    const all = [...this.threads.values(), ...this.opening.keys()];
    await Promise.all(all.map((thread) => thread.close(code).catch((error) => warn(messageOf(error)))));
  }

  private threadOf({ params }: Message): Thread | undefined {
    const id = textOf(params.sessionId);
    return this.threads.get(id) ?? this.threads.get(this.parents.get(id) ?? '');
  }

  /** A later version moves what tori gates to other messages, so only this one is offered to the agent. */
  private initialize(message: Message): Promise<void> {
    const { params } = message;
    const isLater = Number(params.protocolVersion) > VERSION;
    const request = isLater ? withParams(message, { ...params, protocolVersion: VERSION }) : message;
    return this.agent.forward(request, ({ fields }) => {
      if (fields.error) return true;
      const { protocolVersion, agentInfo } = objectOf(fields.result);
      this.setup.agent = agentCalling(textOf(objectOf(agentInfo).name), this.setup.agent);
      if (protocolVersion === VERSION) return true;
      return this.stop(message, `It speaks ACP version ${protocolVersion}, and tori can gate only version ${VERSION}.`);
    });
  }

  private async open(message: Message): Promise<void> {
    const { method, params } = message;
    const asked = textOf(params.sessionId);
    const [isLook, isResumed] = [
      method === 'session/options',
      method === 'session/load' || method === 'session/resume',
    ];
    const earlier = isResumed ? this.threads.get(asked) : undefined;
    if (earlier) await this.drop(earlier);
    const thread = await Thread.open(this.setup, message, this.editor);
    this.opening.set(thread, isResumed ? asked : '');
    const { hooked } = thread.opened;

    const admit = async (response: Message): Promise<void> => {
      const id = (thread.id = isResumed ? asked : textOf(objectOf(response.fields.result).sessionId));
      this.threads.set(id, thread);
      const forkOf = method === 'session/fork' ? asked : undefined;
      if (await thread.greet({ conversation: id, start: method === 'session/new' ? 'new' : 'resumed', forkOf }))
        return this.editor.forward(response);
      const why =
        'A managed policy or an option from the editor may have turned them off. "tori doctor" can tell more.';
      this.stop(message, `${this.setup.agent.adapter.title} never ran tori's hooks, so no call could be gated. ${why}`);
    };
    await this.agent.forward(hooked ? withParams(message, hooked.params) : message, async (response) => {
      this.opening.delete(thread);
      if (isLook || response.fields.error) return thread.close(0);
      const admitted = admit(response);
      // Other sessions go on while hooks are awaited. Otherwise the response keeps its place.
      if (hooked && !thread.opened.run.session.greeted) admitted.catch((error) => this.stop(message, messageOf(error)));
      else await admitted;
      return false;
    });
  }

  private async prompt(message: Message): Promise<void> {
    const thread = this.threadOf(message);
    if (!thread?.opened.run.session.greeted) throw new ToriError('That session is not open. Start a new one.');
    const end = await thread.startTurn(message.params);
    await this.agent.forward(message, ({ fields }) => end(objectOf(fields.result).stopReason === 'cancelled'));
  }

  /** A request may wait long for the person, so the messages after it do not wait for it. */
  private hold(message: Message): void | Promise<void> {
    const { editor, agent } = this;
    const thread = this.threadOf(message) ?? this.stillOpening(textOf(message.params.sessionId));
    if (!thread && message.method === PERMISSION && this.setup.agent.installHooks) return editor.forward(message);
    if (!thread) throw new ToriError('It names no session that the editor has opened, so it cannot be judged.');
    const withdraw = new AbortController();
    this.held.set(message.id, withdraw);
    GATED[message.method]?.({ message, thread, editor, agent, withdrawn: withdraw.signal })
      .catch((error) => agent.refuse(message, `tori stopped this call: ${messageOf(error)}`))
      .finally(() => this.held.delete(message.id));
  }

  /** An agent may read files for a session before it has told the editor that session's id. */
  private stillOpening(id: string): Thread | undefined {
    const named = (wanted: string): Thread[] =>
      [...this.opening].flatMap(([each, asked]) => (asked === wanted ? each : []));
    const [thread, another] = named(id).length > 0 ? named(id) : named('');
    if (!thread || another) return undefined;
    thread.id = id;
    return thread;
  }

  private drop(thread: Thread): Promise<void> {
    this.threads.delete(thread.id);
    return thread.close(0);
  }

  private stop(request: Message, reason: string): false {
    this.editor.refuse(request, `tori stopped the agent. ${reason}`);
    this.setup.stop(reason);
    return false;
  }
}
