// One ACP session, which is one tori session: its turns, its questions and what the person is told.
import { setImmediate, setTimeout } from 'node:timers/promises';
import type { Host } from '../agents/adapter.ts';
import { textOf } from '../agents/shared/payload.ts';
import { Turns } from '../agents/shared/turns.ts';
import { warn } from '../cli/output.ts';
import type { Event, EventOf, Reply } from '../session/events.ts';
import type { Fields } from '../settings/parse.ts';
import { sayIfSlow } from '../snapshots/say-if-slow.ts';
import { askInEditor, escaped } from './dialog.ts';
import { type Opened, openSession, type Setup } from './open.ts';
import type { Message, Peer } from './peer.ts';
import { Terminals } from './terminals.ts';
import { ToolCalls } from './tool-calls.ts';
import { promptOf } from './translate.ts';

/** The agent has started its hooks by the time that it answers. This allows for a slow machine. */
const HELLO_MS = 15_000;

export class Thread {
  /** The agent's id for it. Empty until it has one, and for a session that is opened only to be looked at. */
  id = '';
  readonly turns: Turns;
  readonly toolCalls: ToolCalls;
  readonly terminals: Terminals;
  /** Aborted when the turn is cancelled. */
  turn = new AbortController();
  /** The editor's prompts that no hook has reported yet. */
  private prompts: EventOf<'prompt'>[] = [];
  private closed = false;

  private constructor(
    readonly opened: Opened,
    private readonly editor: Peer,
  ) {
    const { session } = opened.run;
    // A call that the agent never reports as ended may well have run.
    this.turns = new Turns(session, () => 'interrupted');
    this.toolCalls = new ToolCalls(this.turns, opened.cwd);
    this.terminals = new Terminals(this.turns);
    if (!opened.hooked)
      session.unhooked.begin({
        authorOf: (file, call) => call ?? this.toolCalls.lateAuthorOf(file),
        seesReads: () => false,
      });
    session.parts.ask = (question, call) => {
      const toolCall = this.toolCalls.fieldsOf(call.id);
      const content = toolCall?.content ?? this.toolCalls.contentOf(call.id);
      return askInEditor(question, { editor, sessionId: this.id, toolCall, content, cancelled: this.turn.signal });
    };
  }

  static async open(setup: Setup, { method, params }: Message, editor: Peer): Promise<Thread> {
    const send = async (event: Event): Promise<Reply> => {
      if (event.type !== 'hello') return thread.fromHook(event);
      // Such a session is opened only for a look at its options, and leaves no record.
      if (method === 'session/options') return { decision: 'allow' };
      const isFork = method === 'session/fork' && !thread.opened.run.session.greeted;
      return thread.fromHook(isFork ? { ...event, forkOf: textOf(params.sessionId) } : event);
    };
    const through = (host: Host): Host => ({ ...host, send });
    const thread: Thread = new Thread(await openSession(setup, params, through), editor);
    return thread;
  }

  /** Whether the session is gated. Without hooks, tori says the hello itself. */
  async greet(hello: Omit<EventOf<'hello'>, 'type'>): Promise<boolean> {
    const { session } = this.opened.run;
    if (!this.opened.hooked) await session.send({ type: 'hello', ...hello });
    const deadline = performance.now() + HELLO_MS;
    while (!session.greeted && !this.closed && performance.now() < deadline) await setTimeout(10);
    return session.greeted;
  }

  /** Settles when the agent may have the prompt. Gives what ends the turn. */
  async startTurn(params: Fields): Promise<(interrupted: boolean) => Promise<void>> {
    const { notices, hooked, cwd, run } = this.opened;
    const prompt = promptOf(params, cwd);
    if (this.turn.signal.aborted) this.turn = new AbortController();
    for (const notice of notices.splice(0)) this.say(`tori: ${notice}`);
    if (hooked) this.prompts.push(prompt);
    else {
      await this.turns.start(prompt.text, prompt.mentions);
      // The agent's own writes wait for nobody, so the snapshot must come first.
      await sayIfSlow(run.session.unhooked.settled(), (text) => this.say(`tori: ${text}`));
    }
    return async (interrupted) => {
      this.prompts = this.prompts.filter((each) => each !== prompt);
      await this.terminals.turnEnded();
      await this.toolCalls.turnEnded();
      if (!hooked) this.say(await this.turns.end(interrupted ? 'interrupted' : 'done'));
    };
  }

  async update(update: Fields): Promise<void> {
    if (this.opened.hooked) return void this.toolCalls.merge(update);
    this.toolCalls.showsTerminal(update, this.terminals.isKnown);
    if (update.status === 'completed' || update.status === 'failed') await this.terminals.flush();
    await this.toolCalls.update(update);
  }

  /** Puts a line in the conversation on the editor's screen. The model does not get it. */
  say(line: string | undefined): void {
    if (!line || !this.id) return;
    const content = { type: 'text', text: `\n\n${escaped(line)}\n\n` };
    this.editor.notify('session/update', {
      sessionId: this.id,
      update: { sessionUpdate: 'agent_message_chunk', content },
    });
  }

  async close(code: number): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    this.turn.abort();
    // The calls whose questions that withdraws are recorded first.
    await setImmediate();
    const { run } = this.opened;
    await this.terminals.flush();
    await this.turns.close();
    const summary = await run.close(code);
    for (const line of [...run.session.faults, ...(summary ? [summary] : [])]) warn(line);
  }

  private async fromHook(event: Event): Promise<Reply> {
    // A hook's copy of the prompt has the attached files pasted into it, and does not name them as mentions.
    const typed = event.type === 'prompt' ? this.prompts.shift() : undefined;
    const mentions = event.type === 'prompt' ? [...event.mentions, ...(typed?.mentions ?? [])] : [];
    const reply = await this.opened.run.session.send(typed ? { ...typed, mentions: [...new Set(mentions)] } : event);
    if (event.type !== 'turn-end') return reply;
    this.say(reply.message);
    return { decision: reply.decision };
  }
}
