import { once } from 'node:events';
import { type Command, Option } from 'commander';
import { examples } from '../cli/examples.ts';
import { count, print, printJson, toJson, warn } from '../cli/output.ts';
import { auditFile, parseLine } from '../gate/audit/line.ts';
import { auditLines, verifyAudit } from '../gate/audit/read.ts';
import { tildify } from '../paths.ts';
import { auditText } from '../review/audit-text.ts';
import { painter } from '../terminal/colour.ts';
import { visible } from '../terminal/sanitise.ts';

interface Options {
  follow?: boolean;
  json?: boolean;
  verify?: boolean;
}

export function define(command: Command): void {
  examples(command, 'tori audit --follow', 'tori audit --json | grep \'"decision":"deny"\'', 'tori audit --verify')
    .option('-f, --follow', 'keep printing decisions as they are made')
    .option('--json', 'print one JSON object a line')
    .addOption(new Option('--verify', 'check that no line was changed or removed').conflicts('follow'))
    .action((options: Options) => (options.verify ? verify(options) : show(options)));
}

async function show({ follow = false, json }: Options): Promise<void> {
  const page = { width: process.stdout.columns || 80, paint: painter(process.stdout) };
  const format = (line: string): string => {
    if (json) return toJson(parseLine(line) ?? { unreadable: line });
    return process.stdout.isTTY ? auditText(line, page) : visible(line);
  };
  let empty = true;
  for await (const lines of auditLines(follow)) {
    empty = false;
    if (!process.stdout.write(lines.map((line) => `${format(line)}\n`).join(''))) await once(process.stdout, 'drain');
  }
  if (empty) warn('No decision has been logged yet.');
}

async function verify({ json }: Options): Promise<void> {
  const result = await verifyAudit();
  const file = visible(tildify(auditFile()));
  if (json) printJson(result);
  else if (result.ok) print(`${file}: ${count(result.lines, 'line')}, and the chain is whole.`);
  else for (const { line, problem } of result.problems) print(`${file}, line ${line}: ${problem}.`);
  process.exitCode = result.ok ? 0 : 1;
}
