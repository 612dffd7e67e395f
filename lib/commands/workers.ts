import { once } from 'node:events';
import type { Command } from 'commander';
import { defaultCommand } from '../cli/default-command.ts';
import { examples } from '../cli/examples.ts';
import { print, printJson, warn } from '../cli/output.ts';
import { ToriError } from '../errors.ts';
import { callMethod } from '../protocol/call.ts';
import { localCaller, requireRight } from '../protocol/local.ts';
import { painter } from '../terminal/colour.ts';
import { pageWidth } from '../terminal/columns.ts';
import { wakeAutopilot } from '../workers/autopilot/revive.ts';
import { readAutopilot } from '../workers/autopilot/store.ts';
import { workerOutput } from '../workers/output.ts';
import { findWorker, isActive, listWorkers, readWorker } from '../workers/record.ts';
import { workerJson, workersText } from '../workers/text.ts';

const ENDED_SHOWN = 10;
const ID = "a worker's id, or its start";

export function define(command: Command): void {
  examples(command, 'tori workers', 'tori workers follow 3f9c', 'tori workers steer 3f9c "leave the lock file alone"');
  defaultCommand(command, 'list')
    .description("List every project's workers")
    .option('--all', `all that have ended, and not the last ${ENDED_SHOWN}`)
    .option('--json', 'print all as JSON')
    .action(list);
  command
    .command('log')
    .description('Print what a worker has printed')
    .argument('<id>', ID)
    .action((id: string) => show(id, false));
  command
    .command('follow')
    .description('The same, going on until it ends. Exits 0 only if the worker did')
    .argument('<id>', ID)
    .action((id: string) => show(id, true));
  command
    .command('steer')
    .description('Give a worker an instruction, which it reads at its next tool call')
    .argument('<id>', ID)
    .argument('<text...>')
    .action(async (id: string, words: string[]) => {
      const worker = await callMethod(localCaller(), 'worker.steer', { id, text: words.join(' ') });
      print(`Worker ${worker.id} reads it at its next tool call.`);
    });
  command
    .command('stop')
    .description('Stop workers')
    .argument('[id...]', ID)
    .option('--all', 'every running worker')
    .action(stop);
}

async function list({ all, json }: { all?: boolean; json?: boolean }): Promise<void> {
  await wakeAutopilot();
  const workers = listWorkers();
  if (json) return printJson(workers.map(workerJson));
  if (workers.length === 0) return warn('No workers yet. Start one with: tori spawn --background <agent> [args…]');
  const ended = workers.filter((worker) => !isActive(worker));
  const shown = [...workers.filter(isActive), ...ended.slice(0, all ? Infinity : ENDED_SHOWN)];
  print(workersText(shown, painter(process.stdout), pageWidth(process.stdout)));
  if (shown.length < workers.length) warn(`${workers.length - shown.length} more: add --all.`);
}

async function show(prefix: string, follow: boolean): Promise<void> {
  const { id } = findWorker(prefix);
  for await (const text of workerOutput(id, follow))
    if (!process.stdout.write(text)) await once(process.stdout, 'drain');
  const { state, end } = readWorker(id) ?? {};
  if (follow && state !== 'finished') throw new ToriError(`Worker ${id} has ended: ${state}.`, end?.code || 1);
}

async function stop(prefixes: string[], { all }: { all?: boolean }): Promise<void> {
  const caller = requireRight('worker.stop');
  if (!all && prefixes.length === 0) throw new ToriError('Name the workers to stop, or add --all.', 2);
  const workers = all ? listWorkers().filter(isActive) : prefixes.map(findWorker);
  if (workers.length === 0) warn('No worker is running.');
  await Promise.all(
    workers.map(async (worker) => {
      await callMethod(caller, 'worker.stop', { id: worker.id });
      print(`Worker ${worker.id} ${isActive(worker) ? 'is stopped' : 'had already ended'}.`);
    }),
  );
  if (all && readAutopilot().on)
    warn('The autopilot is on, and goes on with its queue. To stop it: tori autopilot off');
}
