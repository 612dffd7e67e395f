import { type Command, Option } from 'commander';
import { examples } from '../cli/examples.ts';
import { wrap, type WrapOptions } from '../session/wrap.ts';

export function define(command: Command): void {
  examples(command, 'tori wrap claude', 'tori wrap --auto codex', 'tori wrap --auto claude -p "fix the failing test"')
    .option('--auto', 'allow writing files and running programs; ask only about what cannot be undone')
    .option('--unattended', 'decline whatever would ask, as when there is no terminal')
    .option('--box', 'let it write only in the project and the temp folders, and hide your credentials')
    .addOption(
      new Option('--acp', 'stand between an editor and an ACP agent, on stdin and stdout').conflicts(['watch', 'box']),
    )
    .addOption(new Option('--watch <how>', 'how to see the programs that commands start').choices(['exec', 'shell']))
    .addOption(new Option('--worker <id>').hideHelp())
    .argument('<agent>', 'a program, by name or path')
    .argument('[args...]', 'passed to it untouched')
    .passThroughOptions()
    .action(async (agent: string, args: string[], options: WrapOptions & { acp?: boolean }) => {
      const run = options.acp ? (await import('../acp/proxy.ts')).wrapAcp : wrap;
      process.exitCode = await run([agent, ...args], options);
    });
}
