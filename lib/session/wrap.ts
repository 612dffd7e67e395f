// `tori wrap`, from the command line to the agent's exit.
import path from 'node:path';
import { isatty } from 'node:tty';
import { generic } from '../agents/generic.ts';
import { recognise } from '../agents/index.ts';
import { warn } from '../cli/output.ts';
import { ToriError } from '../errors.ts';
import { reportProblems } from '../gate/policy.ts';
import type { WatchKind } from '../observe/hookless/start.ts';
import { requireAllowedAgent } from '../project/agents.ts';
import { sayIfSlow } from '../snapshots/say-if-slow.ts';
import { type AgentProcess, startAgent } from '../terminal/agent-process.ts';
import { admit } from '../trust/admit.ts';
import { findProject } from '../trust/project.ts';
import { isAway } from '../workers/away.ts';
import { runErrand } from './errand.ts';
import { type HelloWatch, watchForHello } from './hello.ts';
import { killTree } from '../processes/kill.ts';
import { openRun } from './run.ts';
import { RUN_TITLE, startingRun } from './runs.ts';

export interface WrapOptions {
  auto?: boolean;
  unattended?: boolean;
  box?: boolean;
  watch?: WatchKind;
  /** The id of the background worker whose session this is. */
  worker?: string;
}

/** Runs the agent under the gate, and gives the code with which tori should exit. */
export async function wrap(
  command: string[],
  { auto = false, unattended = false, box, watch, worker: workerId }: WrapOptions,
): Promise<number> {
  const cwd = process.cwd();
  const agent = recognise(command) ?? { adapter: generic, program: command.slice(0, 1), args: command.slice(1) };
  const { adapter, program } = agent;
  const name = adapter === generic ? path.basename(program[0] ?? '') : adapter.name;
  const project = findProject(cwd);
  if (adapter.isErrand(agent.args)) return runErrand(agent, project);

  process.title = `${RUN_TITLE} ${name}`;
  const damaged = reportProblems(project.root);
  if (damaged) throw new ToriError(damaged);
  requireAllowedAgent(project, name, adapter === generic ? undefined : adapter.account(process.env));
  const hasTerminal = !unattended && isatty(0) && isatty(1);
  const attended = hasTerminal && !startingRun();
  if (hasTerminal && !attended) warn('Another session started this one, so whatever would ask is declined.');
  const worker = workerId ? (await import('../workers/session-side.ts')).joinWorker(workerId) : undefined;
  const away = attended && isAway();
  if (away) warn('You are away, so whatever would ask is declined. To end that: tori back');
  const trusted = await admit({ project, cwd, attended: attended && !away });

  const live: { child?: AgentProcess; hello?: HelloWatch; stopped?: string } = {};
  const stop = (reason: string): void => {
    live.stopped ??= reason;
    if (live.child) killTree(live.child.pid);
  };
  const insert = (text: string): void => {
    if (!live.child?.screen)
      throw new ToriError('That session has no terminal, so there is no prompt to place text at.');
    live.child.screen.insert(text);
  };
  const opening = openRun({
    ...agent,
    name,
    project,
    trusted,
    attended,
    auto,
    box,
    watch,
    worker,
    stop,
    insert,
  });
  const { session, launch, close } = await (adapter === generic ? sayIfSlow(opening, warn) : opening);
  for (const notice of [...(launch.notices ?? []), ...session.faults]) warn(notice);
  session.faults.clear();

  const child = (live.child = await startAgent({
    command: launch.command ?? [...program, ...launch.args],
    env: { ...session.env, ...launch.env },
    cwd,
    agentBehind: launch.agentBehind,
    onOutput: session.unhooked.printed,
    onSubmit() {
      live.hello?.submitted();
      return launch.onSubmit?.();
    },
  }));
  session.parts.ask = child.screen?.ask.bind(child.screen);
  launch.onStart?.(child.pid);
  worker?.report({ launched: true });
  const silent = `${adapter.title} never ran tori's hooks, so no call could be gated. A wrapper script, a managed policy or a flag may have turned them off. "tori doctor" can tell more.`;
  live.hello = watchForHello(
    launch,
    child.pid,
    () => session.greeted,
    () => stop(silent),
  );

  const code = await child.exited;
  live.hello.stop();
  const summary = await close(code);
  for (const fault of session.faults) warn(fault);
  if (live.stopped) warn(`Stopped the agent. ${live.stopped}`);
  else if (!session.greeted && code === 0 && launch.headless) warn(silent);
  else if (!session.greeted && code === 1 && launch.lock)
    warn(
      `${adapter.title} never ran tori's hooks. If it stopped at "${launch.lock}", a wrapper script or a setting has dropped them. "tori doctor" can tell more.`,
    );
  else {
    if (summary) warn(summary.replaceAll('\n', '\n      '));
    return code;
  }
  return 1;
}
