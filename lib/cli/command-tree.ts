import type { Command } from 'commander';
import { COMMANDS } from './commands.ts';
import { loadCommand } from './load.ts';
import { buildProgram } from './main.ts';

export interface TreeEntry {
  /** As it is typed: `tori workers stop`. */
  path: string;
  command: Command;
  subcommands: Command[];
}

/** `tori` itself and every command under it that its help shows, each before its own subcommands. */
export async function commandTree(): Promise<TreeEntry[]> {
  return entriesOf(await buildProgram(Object.keys(COMMANDS), loadCommand), 'tori');
}

function entriesOf(command: Command, path: string): TreeEntry[] {
  const shown = command.createHelp().visibleCommands(command);
  const subcommands = command.commands.filter((each) => shown.includes(each));
  return [{ path, command, subcommands }, ...subcommands.flatMap((each) => entriesOf(each, `${path} ${each.name()}`))];
}
