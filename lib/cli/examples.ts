import type { Command } from 'commander';

/** Puts examples at the top of a command's help. */
export function examples(command: Command, ...lines: string[]): Command {
  return command.addHelpText('before', `Examples:\n${lines.map((line) => `  ${line}\n`).join('')}`);
}
