// `tori wrap`: what is settled before an agent may start, and then its run.
import path from 'node:path';
import { isatty } from 'node:tty';
import { generic } from '../agents/generic.ts';
import { recognise } from '../agents/index.ts';
import { warn } from '../cli/output.ts';
import { ToriError } from '../errors.ts';
import { reportProblems } from '../gate/policy.ts';
import type { WatchKind } from '../observe/hookless/start.ts';
import { requireAllowedAgent } from '../project/agents.ts';
import { RUN_TITLE, startingRun } from '../runs/folders.ts';
import { sayIfSlow } from '../snapshots/say-if-slow.ts';
import { admit } from '../trust/admit.ts';
import { findProject } from '../trust/project.ts';
import { isAway } from '../workers/away.ts';
import { Driver } from './driver.ts';
import { runErrand } from './errand.ts';
import { openRun } from './run.ts';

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

  const driver = new Driver(adapter, program);
  const { stop, insert } = driver;
  const opening = openRun({ ...agent, name, project, trusted, attended, auto, box, watch, worker, stop, insert });
  // An agent without hooks is not launched before its first snapshot is whole.
  return driver.drive(await (adapter === generic ? sayIfSlow(opening, warn) : opening), cwd);
}
