import type { Command } from 'commander';
import { ToriError } from '../errors.ts';

/** The subcommand that runs when none is named. A mistyped one would otherwise be reported as its excess argument. */
export function defaultCommand(parent: Command, name: string, hidden: boolean = false): Command {
  return parent
    .command(name, { isDefault: true, hidden })
    .allowExcessArguments()
    .hook('preAction', ({ args: [word] }) => {
      if (word === undefined) return;
      const known = parent
        .createHelp()
        .visibleCommands(parent)
        .map((each) => each.name());
      throw new ToriError(`tori ${parent.name()} does not take "${word}" here. It takes: ${known.join(', ')}.`, 2);
    });
}
