import type { Call, EventOf, Outcome, Reply, Status } from '../../session/events.ts';
import type { Host } from '../adapter.ts';

/** Keeps turns and calls whole for an agent that reports neither a refused call nor, always, a turn's end. */
export class Turns {
  /** The calls that have no outcome yet, oldest first. */
  readonly open = new Map<string, Call>();
  private readonly background = new Set<string>();
  private running = false;

  /** `unfinished` says what became of a call that has no outcome when its turn ends. */
  constructor(
    private readonly host: Pick<Host, 'send'>,
    private readonly unfinished: (interrupted: boolean, call: Call) => Status = (interrupted) =>
      interrupted ? 'interrupted' : 'rejected',
  ) {}

  /** Gives what the model should be told along with the prompt. */
  async start(text: string, mentions: string[]): Promise<string | undefined> {
    await this.end('interrupted');
    this.running = true;
    return (await this.host.send({ type: 'prompt', text, mentions })).message;
  }

  async gate(call: Call, mode: Omit<EventOf<'call'>, 'type' | 'call'>): Promise<Reply> {
    const reply = await this.host.send({ type: 'call', call, ...mode });
    if (reply.decision !== 'deny') this.open.set(call.id, call);
    return reply;
  }

  isRunning(id: string): boolean {
    return this.open.has(id) || this.background.has(id);
  }

  /** Only the first outcome of a call counts, unless it says that the call is still running. */
  async finish(id: string | undefined, outcome: Outcome): Promise<void> {
    if (id === undefined || !(this.open.delete(id) || this.background.delete(id))) return;
    if (outcome.status === 'background') this.background.add(id);
    await this.host.send({ type: 'result', id, outcome });
  }

  /** For an agent without call ids: the latest open call that does the same, or else one of the same tool. */
  idOf(ended: Call): string | undefined {
    const alike = [...this.open.values()].filter(
      ({ name, subagent }) => name === ended.name && subagent === ended.subagent,
    );
    const text = (call: Call): string => JSON.stringify({ ...call, id: '' });
    return (alike.findLast((call) => text(call) === text(ended)) ?? alike.at(-1))?.id;
  }

  /** Gives the turn's badges. A subagent may outlive the turn, so its calls stay open. */
  async end(how: 'done' | 'interrupted'): Promise<string | undefined> {
    const interrupted = how === 'interrupted';
    for (const call of [...this.open.values()].filter(({ subagent }) => !subagent)) {
      await this.finish(call.id, { status: this.unfinished(interrupted, call) });
    }
    if (interrupted && !this.running) return undefined;
    this.running = false;
    return (await this.host.send({ type: 'turn-end', interrupted })).message;
  }

  /** The agent has exited, perhaps in the middle of a turn. */
  readonly close = async (): Promise<void> => void (await this.end('interrupted'));
}
