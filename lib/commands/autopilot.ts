import path from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import type { Command } from 'commander';
import { defaultCommand } from '../cli/default-command.ts';
import { examples } from '../cli/examples.ts';
import { print, printJson, warn } from '../cli/output.ts';
import { parseCount } from '../cli/parse-count.ts';
import { ToriError } from '../errors.ts';
import { requireRight } from '../protocol/local.ts';
import { painter } from '../terminal/colour.ts';
import { pageWidth } from '../terminal/columns.ts';
import { requireProgram } from '../terminal/program.ts';
import { personHere } from '../workers/audit.ts';
import { reviveAutopilot } from '../workers/autopilot/revive.ts';
import { autopilotStatus, statusText } from '../workers/autopilot/status.ts';
import { type Plan, readAutopilot } from '../workers/autopilot/store.ts';
import { addPrompts, removePrompt, retryPrompt, switchAutopilot } from '../workers/autopilot/switch.ts';
import { addWorkerFlags, parseTime, rightsOf, type WorkerFlags } from '../workers/options.ts';

interface PlanFlags extends WorkerFlags {
  workers?: number;
  stall?: number;
  worktree: boolean;
}

const [WORKERS, MOST_WORKERS, STALL_SECONDS] = [2, 100, 30 * 60];

export function define(command: Command): void {
  examples(
    command,
    'tori autopilot add "fix the flaky cart test" "document the API"',
    'tori autopilot on --workers 3 --auto --wait claude --permission-mode acceptEdits',
  ).hook('preAction', (_self, action) => {
    if (action.name() !== 'status') requireRight('autopilot.switch');
  });
  defaultCommand(command, 'status')
    .description('Show the queue, and set it going again after a restart')
    .option('--json', 'print JSON')
    .action(status);
  command
    .command('add')
    .description('Queue prompts, to be worked on in this folder')
    .argument('[prompt...]', 'each argument is one prompt (default: each line of stdin)')
    .action(add);
  addWorkerFlags(command.command('on').description('Work through the queue'))
    .option('--workers <count>', `how many at once (default: ${WORKERS})`, parseCount)
    .option('--stall <time>', 'stop a worker that shows no sign of life for so long (default: 30m)', parseTime)
    .option('--no-worktree', 'work in the folder itself, and not in a fresh worktree for each prompt')
    .argument('[agent]', 'a program, by name or path (default: everything as last time)')
    .argument('[args...]', 'its own options. tori adds the prompt')
    .passThroughOptions()
    .action(async (agent: string | undefined, args: string[], flags: PlanFlags) => {
      await switchAutopilot(true, personHere(), planOf(agent, args, flags));
      await status({});
    });
  command
    .command('off')
    .description('Start no more workers. Those that run go on')
    .action(() => switchAutopilot(false, personHere()).then(() => status({})));
  command
    .command('retry')
    .description('Queue a held prompt again')
    .argument('<id>')
    .action((id: string) => retryPrompt(id, personHere()).then(() => status({})));
  command
    .command('remove')
    .description('Take a prompt out of the queue')
    .argument('<id>')
    .action((id: string) => removePrompt(id, personHere()).then(() => status({})));
}

async function status({ json }: { json?: boolean }): Promise<void> {
  await reviveAutopilot();
  if (json) printJson(autopilotStatus());
  else print(statusText(autopilotStatus(), painter(process.stdout), pageWidth(process.stdout)));
}

async function add(given: string[]): Promise<void> {
  const lines = given.length > 0 || process.stdin.isTTY ? [] : (await readAll(process.stdin)).split('\n');
  const prompts = [...given, ...lines.map((line) => line.trim()).filter(Boolean)];
  if (prompts.length === 0) throw new ToriError('Give prompts as arguments, or pipe them in, one a line.', 2);
  for (const { id } of await addPrompts(prompts, process.cwd(), personHere())) print(id);
  if (!readAutopilot().on) warn('The autopilot is off. To start it: tori autopilot on <agent>');
}

function planOf(agent: string | undefined, args: string[], flags: PlanFlags): Plan | undefined {
  const { workers = WORKERS, stall = STALL_SECONDS, worktree } = flags;
  if (agent === undefined) {
    if (worktree && Object.keys(flags).length === 1) return undefined;
    throw new ToriError('To change its options, name the agent again: tori autopilot on [options] <agent> [args…]', 2);
  }
  if (workers > MOST_WORKERS) throw new ToriError(`The autopilot runs ${MOST_WORKERS} workers at most.`, 2);
  requireProgram({ command: [agent], env: process.env, cwd: process.cwd() });
  const command = [agent.includes('/') ? path.resolve(agent) : agent, ...args];
  return { command, workers, stallSeconds: stall, worktree, ...rightsOf(flags) };
}
