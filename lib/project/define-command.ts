import type { Command } from 'commander';
import { examples } from '../cli/examples.ts';
import { runProjectCommand } from './commands.ts';
import type { CommandName } from './proposals.ts';

/** `tori setup`, `tori run` and `tori teardown` differ only in their name. */
export function defineProjectCommand(command: Command, name: CommandName, ...lines: string[]): void {
  examples(command, ...lines)
    .argument('[args...]', 'added to the end of the command; put -- before any that start with a dash')
    .addHelpText('after', `\nThe command is projects.<path>.${name} in settings.json, or else one that you accepted`)
    .addHelpText('after', 'with "tori proposals". It needs trust, and never runs on a fork\'s pull request.')
    .action(async (args: string[]) => {
      process.exitCode = await runProjectCommand(name, process.cwd(), args);
    });
}
