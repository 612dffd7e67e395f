import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { codeOf, lastWordOn, ToriError } from '../errors.ts';
import { followMoves } from '../project/moves.ts';
import { COMMANDS, type CommandModule } from './commands.ts';
import { hasScreen } from './has-screen.ts';
import { warn } from './output.ts';

const EXAMPLES = `
Examples:
  tori demo                 see it work
  tori trust                let this folder run its own code
  tori wrap --auto claude   ask only about what cannot be undone
  tori review               see what the agent did
`;

type Load = (name: string) => CommandModule | Promise<CommandModule>;

/** Runs one command line. Only the subcommand that it names is loaded. `bare` is what `tori` alone does on a terminal. */
export async function main(args: string[], load: Load, bare?: () => Promise<void>): Promise<void> {
  process.stdout.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') throw error;
    process.exit();
  });
  const program = await buildProgram(
    args.filter((arg) => !arg.startsWith('-')).slice(0, args[0] === 'help' ? 2 : 1),
    load,
  );
  try {
    await followMoves();
    if (bare && args.length === 0 && hasScreen()) await bare();
    else await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    process.exitCode = report(error, program.opts().debug === true);
  }
}

/** The command-line parser, with the named subcommands loaded in full and the rest known by name alone. */
export async function buildProgram(loaded: string[], load: Load): Promise<Command> {
  const program = new Command('tori')
    .description('A guard that sits under any terminal coding agent.')
    .version(manifest.version)
    .option('--debug', 'show a stack trace with an error')
    .addHelpText('before', EXAMPLES.trimStart())
    .enablePositionalOptions()
    .showHelpAfterError('Add --help for usage.')
    .exitOverride();
  // The others matter only to the help and to suggestions, and making them delays the start.
  const needsAll = !loaded.every((name) => Object.hasOwn(COMMANDS, name)) || loaded.length === 0;
  for (const [name, summary] of Object.entries(COMMANDS)) {
    if (!needsAll && !loaded.includes(name)) continue;
    const command = program.command(name).description(summary);
    if (loaded.includes(name)) (await load(name)).define(command);
  }
  return program;
}

function report(error: unknown, debug: boolean): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const isLost = (error as NodeJS.ErrnoException | undefined)?.syscall === 'uv_cwd';
  if (debug && error instanceof Error) warn(String(error.stack));
  else warn(isLost ? 'The current folder no longer exists. Change to one that does.' : lastWordOn(error));
  return error instanceof ToriError ? error.exitCode : 1;
}
