import type { Command } from 'commander';
import { recognise } from '../agents/index.ts';
import { examples } from '../cli/examples.ts';
import { print, printJson, warn } from '../cli/output.ts';
import { attempt, ToriError } from '../errors.ts';
import { tildify } from '../paths.ts';
import { nameOf, runOf } from '../protocol/caller.ts';
import { requireRight } from '../protocol/local.ts';
import { requireProgram } from '../terminal/program.ts';
import { addWorkerFlags, rightsOf, type WorkerFlags } from '../workers/options.ts';
import { spawnWorker } from '../workers/spawn.ts';
import { workerJson } from '../workers/text.ts';

interface Options extends WorkerFlags {
  background?: boolean;
  worktree?: boolean | string;
  json?: boolean;
}

export function define(command: Command): void {
  examples(
    command,
    'tori spawn --background --auto claude -p "fix the failing test" --permission-mode acceptEdits',
    'tori spawn --background --auto --wait --worktree cart codex exec "speed up the cart"',
  ).option('--background', 'outlive this terminal, with nobody watching');
  addWorkerFlags(command)
    .option('--worktree [name]', "work in a fresh worktree, after the project's setup command")
    .option('--json', 'print the worker as JSON')
    .argument('<agent>', 'a program, by name or path')
    .argument('[args...]', 'passed to it untouched. It has no terminal, so give it its prompt here')
    .passThroughOptions()
    .action(async (agent: string, args: string[], options: Options) => {
      if (!options.background) throw new ToriError('Add --background. To run an agent in this terminal: tori wrap', 2);
      const caller = requireRight('worker.spawn');
      // The watch is inherited, and nothing under it can start a program once its session is gone.
      if (runOf(caller)?.watched)
        throw new ToriError(
          'This session is under the exec watch, which a worker could not outlive. Start it in another terminal.',
        );
      const worker = await spawnWorker({
        ...rightsOf(options),
        command: [agent, ...args],
        cwd: process.cwd(),
        worktree: options.worktree === '' || options.worktree,
        parent: runOf(caller),
        by: nameOf(caller),
        onNotice: warn,
      });
      if (options.json) return printJson(workerJson(worker));
      print(worker.session ?? worker.id);
      if (process.stderr.isTTY) warn(`Started in ${tildify(worker.cwd)}. To watch: tori workers follow ${worker.id}`);
    });
  const parse = command.parseOptions.bind(command);
  command.parseOptions = (args) => parse(withoutFalseName(args));
}

/** In `--worktree claude -p …` the next word is the agent, and in `--worktree cart claude` a name. */
function withoutFalseName(args: string[]): string[] {
  const at = args.indexOf('--worktree');
  const [word = '', next = ''] = args.slice(at + 1);
  const isOwn = args.slice(0, at).every((arg, index) => arg.startsWith('-') || args[index - 1] === '--deadline');
  if (at < 0 || !isOwn || word.startsWith('-')) return args;
  const ownFlagFollows = /^--(background|auto|wait|deadline|box|json|)(=|$)/.test(next);
  const isAgent =
    recognise(args.slice(at + 1)) ||
    word.includes('/') ||
    !next ||
    (isProgram(word) && !isProgram(next) && !ownFlagFollows);
  return isAgent ? args.with(at, '--worktree=') : args;
}

function isProgram(word: string): boolean {
  return attempt(() => requireProgram({ command: [word], env: process.env, cwd: process.cwd() })) !== undefined;
}
