// docs/commands.md is made here from the parsers themselves. After changing one, run this with -u.
import path from 'node:path';
import { expect, test } from 'vitest';
import { commandTree } from '../../lib/cli/command-tree.ts';

const INTRODUCTION = `# Commands

Every command and option, as \`--help\` gives them. The keys of the settings files are in [Settings](settings.md).

tori exits with 0 on success, 1 on a failure and 2 on a mistake in the command line. \`tori wrap\` exits with its agent's code.
`;

const cell = (text) => text.replace(/[|<]/g, '\\$&');
const row = (term, about) => `| \`${term.replaceAll('|', '\\|')}\` | ${cell(about)} |`;

function sectionOf({ path: name, command, subcommands }) {
  const help = command.createHelp();
  let examples = '';
  command.emit('beforeHelp', { error: false, command, write: (text) => (examples += text) });
  const rows = [
    ...help.visibleArguments(command).map((each) => row(help.argumentTerm(each), help.argumentDescription(each))),
    ...help
      .visibleOptions(command)
      .filter(({ long }) => long !== '--help')
      .map((each) => row(help.optionTerm(each), help.optionDescription(each))),
    ...subcommands.map(
      (each) =>
        `| [\`${each.name()}\`](#${`${name} ${each.name()}`.replaceAll(' ', '-')}) | ${cell(each.description())} |`,
    ),
  ];
  return [
    `${name.split(' ').length > 2 ? '###' : '##'} ${name}`,
    `\`${help.commandUsage(command)}\``,
    cell(command.description()).replace(/\.?$/, '.'),
    rows.length > 0 && ['| Takes | Meaning |', '|---|---|', ...rows].join('\n'),
    examples && `\`\`\`\n${examples.replace(/^Examples:\n|^ {2}/gm, '').trim()}\n\`\`\``,
  ]
    .filter(Boolean)
    .join('\n\n');
}

test('the reference of commands is current', async () => {
  const page = `${INTRODUCTION}\n${(await commandTree()).map(sectionOf).join('\n\n')}\n`;
  await expect(page).toMatchFileSnapshot(path.join(import.meta.dirname, '../../docs/commands.md'));
});
