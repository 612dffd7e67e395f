// An agent's process, from its start to tori's last words on it.
import type { Adapter } from '../agents/adapter.ts';
import { warn } from '../cli/output.ts';
import { ToriError } from '../errors.ts';
import { type AgentProcess, startAgent } from '../terminal/agent-process.ts';
import { type HelloWatch, watchForHello } from './hello.ts';
import { killTree } from '../processes/kill.ts';
import type { Run } from './run.ts';

/** It is made before the run, which needs `stop` and `insert`. */
export class Driver {
  private child: AgentProcess | undefined;
  private hello: HelloWatch | undefined;
  private stopped: string | undefined;

  constructor(
    private readonly adapter: Adapter,
    private readonly program: string[],
  ) {}

  readonly stop = (reason: string): void => {
    this.stopped ??= reason;
    if (this.child) killTree(this.child.pid);
  };

  readonly insert = (text: string): void => {
    const screen = this.child?.screen;
    if (!screen) throw new ToriError('That session has no terminal, so there is no prompt to place text at.');
    screen.insert(text);
  };

  /** Closes the run after the agent, and gives the code with which tori should exit. */
  async drive(run: Run, cwd: string): Promise<number> {
    const { session, launch } = run;
    for (const notice of [...(launch.notices ?? []), ...session.faults]) warn(notice);
    session.faults.clear();
    const code = await (await this.start(run, cwd)).exited;
    this.hello?.stop();
    const summary = await run.close(code);
    for (const fault of session.faults) warn(fault);
    const failure = this.failureOf(run, code);
    if (failure) warn(failure);
    else if (summary) warn(summary.replaceAll('\n', '\n      '));
    return failure ? 1 : code;
  }

  private async start({ session, launch }: Run, cwd: string): Promise<AgentProcess> {
    const child = (this.child = await startAgent({
      command: launch.command ?? [...this.program, ...launch.args],
      env: { ...session.env, ...launch.env },
      cwd,
      agentBehind: launch.agentBehind,
      onOutput: session.unhooked.printed,
      onSubmit: () => {
        this.hello?.submitted();
        return launch.onSubmit?.();
      },
    }));
    session.parts.ask = child.screen?.ask.bind(child.screen);
    launch.onStart?.(child.pid);
    session.parts.worker?.report({ launched: true });
    const overdue = (): void => this.stop(this.silence());
    this.hello = watchForHello(launch, child.pid, () => session.greeted, overdue);
    return child;
  }

  private failureOf({ session, launch }: Run, code: number): string | undefined {
    if (this.stopped) return `Stopped the agent. ${this.stopped}`;
    if (session.greeted) return undefined;
    if (code === 0 && launch.headless) return this.silence();
    if (code !== 1 || !launch.lock) return undefined;
    return `${this.adapter.title} never ran tori's hooks. If it stopped at "${launch.lock}", a wrapper script or a setting has dropped them. "tori doctor" can tell more.`;
  }

  private silence(): string {
    return `${this.adapter.title} never ran tori's hooks, so no call could be gated. A wrapper script, a managed policy or a flag may have turned them off. "tori doctor" can tell more.`;
  }
}
