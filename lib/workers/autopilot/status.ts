import { count } from '../../cli/output.ts';
import { tildify } from '../../paths.ts';
import { redactShapes } from '../../secrets/shapes.ts';
import type { Paint } from '../../terminal/colour.ts';
import { clip, pad } from '../../terminal/columns.ts';
import { visible, visibleLines } from '../../terminal/sanitise.ts';
import { isLiving } from '../../processes/owner.ts';
import { squeezed } from '../../text.ts';
import { type Job, type Plan, readAutopilot } from './store.ts';

export interface Status {
  on: boolean;
  plan?: Plan;
  /** Its own process, while it has one. */
  pid?: number;
  problem?: string;
  prompts: (Omit<Job, 'lost'> & { state: 'queued' | 'running' | 'held' })[];
}

const STYLES = { queued: 'dim', running: 'green', held: 'red' } as const;

export function autopilotStatus(): Status {
  const { on, plan, runner, problem, jobs } = readAutopilot();
  return {
    on,
    plan: plan && { ...plan, command: redactShapes(plan.command.join('\0')).split('\0') },
    pid: isLiving(runner) ? runner?.pid : undefined,
    problem,
    prompts: jobs.map(({ id, prompt, cwd, worker, held }) => {
      const state = held !== undefined ? 'held' : worker ? 'running' : 'queued';
      return { id, state, prompt: redactShapes(prompt), cwd, worker, held };
    }),
  };
}

export function statusText({ on, plan, problem, prompts }: Status, paint: Paint, width: number): string {
  const fit = (text: string): string => clip(visible(squeezed(text)), width - 21);
  const rows = prompts.flatMap(({ id, state, prompt, cwd, worker, held }) => [
    `  ${paint('cyan', id)}  ${paint(STYLES[state], pad(state, 9))}${fit(prompt)}`,
    pad('', 21) + paint('dim', fit([worker && `worker ${worker}`, held ?? tildify(cwd)].filter(Boolean).join(' · '))),
  ]);
  return [
    on && plan
      ? `The autopilot is on, with ${count(plan.workers, 'worker')} of: ${visible(plan.command.join(' '))}`
      : 'The autopilot is off.',
    ...(problem ? [visibleLines(problem)] : []),
    ...(rows.length > 0 ? rows : ['Its queue is empty. To fill it: tori autopilot add "<prompt>"']),
    ...(prompts.some(({ held }) => held) ? ['A held prompt waits for you: tori autopilot retry|remove <id>'] : []),
  ].join('\n');
}
