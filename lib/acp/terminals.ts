// The commands that the editor runs for the agent, from their start to their exit.
import type { Environment } from '../agents/adapter.ts';
import { listOf, numberOf, objectOf, textOf } from '../agents/shared/payload.ts';
import type { Turns } from '../agents/shared/turns.ts';
import type { Outcome } from '../session/events.ts';
import type { Fields } from '../settings/parse.ts';

interface Terminal {
  call: string;
  ended?: Outcome;
  output?: string;
}

export class Terminals {
  private readonly running = new Map<string, Terminal>();
  private readonly started = new Set<string>();

  constructor(private readonly turns: Turns) {}

  readonly isKnown = (terminal: string): boolean => this.started.has(terminal);

  add(terminal: string, call: string): void {
    this.running.set(terminal, { call });
    this.started.add(terminal);
  }

  /** The editor has answered a request about a terminal. An exit waits a little, since its output is asked for next. */
  async heard(method: string, id: string, result: Fields): Promise<void> {
    const terminal = this.running.get(id);
    if (!terminal) return;
    const { exitCode, signal } = method === 'terminal/wait_for_exit' ? result : objectOf(result.exitStatus);
    const exit = numberOf(exitCode);
    if (exit !== undefined) terminal.ended ??= { status: exit === 0 ? 'ok' : 'failed', exit };
    else if (signal || method === 'terminal/kill') terminal.ended ??= { status: 'interrupted' };
    if (method === 'terminal/output') terminal.output = textOf(result.output);
    if (method === 'terminal/release' || (method === 'terminal/output' && terminal.ended))
      await this.finish(id, terminal);
  }

  /** Records the exits that are known, before anything else happens. */
  async flush(): Promise<void> {
    for (const [id, terminal] of this.running) if (terminal.ended) await this.finish(id, terminal);
  }

  async turnEnded(): Promise<void> {
    await this.flush();
    this.started.clear();
    for (const { call } of this.running.values())
      if (this.turns.open.has(call)) await this.turns.finish(call, { status: 'background' });
  }

  private finish(id: string, { call, ended = { status: 'interrupted' }, output }: Terminal): Promise<void> {
    this.running.delete(id);
    return this.turns.finish(call, { ...ended, output });
  }
}

/** A command that the editor starts is no child of tori's, so the session's git guard and shims must be handed to it. */
export function withSessionEnv(params: Fields, session: Environment): Fields {
  const env = new Map(listOf(params.env).map((each) => [textOf(objectOf(each).name), objectOf(each)]));
  for (const [name, value] of Object.entries(session)) {
    const [inherited, given] = [process.env[name], textOf(env.get(name)?.value)];
    if (value === undefined || value === inherited) continue;
    const keepsGiven = given && inherited && value.endsWith(inherited);
    env.set(name, { name, value: keepsGiven ? value.slice(0, -inherited.length) + given : value });
  }
  return { ...params, env: [...env.values()] };
}
