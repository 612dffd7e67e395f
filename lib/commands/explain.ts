import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { quote } from 'shell-quote';
import { examples } from '../cli/examples.ts';
import { print, printJson, toJson, warn } from '../cli/output.ts';
import { explainer, type ExplainOptions, type Explanation } from '../gate/explain.ts';
import { reportProblems } from '../gate/policy.ts';
import { painter } from '../terminal/colour.ts';
import { visible } from '../terminal/sanitise.ts';
import { findProject } from '../trust/project.ts';

interface Options extends ExplainOptions {
  json?: boolean;
}

const COLOURS = { allow: 'green', ask: 'yellow', deny: 'red' } as const;

export function define(command: Command): void {
  examples(command, "tori explain --auto 'git reset --hard'", 'tori explain --json - < commands.jsonl')
    .option('--auto', 'answer as for tori wrap --auto')
    .option('--unattended', 'answer as for a session that nobody is watching')
    .option('--json', 'print JSON')
    .argument('<command...>', 'a command line, in quotes; or - for JSON Lines of {"command": …} on stdin')
    .action(async (words: string[], options: Options) => {
      const damaged = reportProblems(findProject(process.cwd()).root);
      if (damaged) warn(damaged);
      const explain = explainer(process.cwd(), options);
      const line = words.length === 1 ? (words[0] ?? '') : quote(words);
      if (line === '-') return explainEach(explain, options);
      const explanation = await explain(line);
      if (options.json) printJson(explanation);
      else print([headline(explanation), ...details(explanation)].join('\n'));
    });
}

/** One line out for each line in, also for a bad one, so that the two stay in step. */
async function explainEach(explain: (command: string) => Promise<Explanation>, { json }: Options): Promise<void> {
  let number = 0;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    number++;
    if (!line.trim()) continue;
    const command = commandIn(line);
    if (command === undefined) {
      const error = `Line ${number} is not a JSON object with a "command" string.`;
      warn(error);
      print(json ? toJson({ error }) : 'error');
      process.exitCode = 1;
    } else print((json ? toJson : headline)(await explain(command)));
  }
}

function commandIn(line: string): string | undefined {
  try {
    const { command } = JSON.parse(line.trim());
    return typeof command === 'string' ? command : undefined;
  } catch {
    return undefined;
  }
}

function headline({ decision, reason }: Explanation): string {
  return `${painter(process.stdout)(COLOURS[decision], decision.padEnd(8))} ${visible(reason)}`;
}

function details({ class: callClass, hazards, secrets, checks }: Explanation): string[] {
  const rows = [
    ['class', callClass],
    ...hazards.map(({ id, kind, reason }) => ['hazard', `${id} (${kind}): ${reason}`]),
    ...secrets.map((word) => ['secret', word]),
    ...checks.map((check) => ['check', check]),
  ];
  return rows.map(([label = '', text = '']) => `${painter(process.stdout)('dim', label.padEnd(8))} ${visible(text)}`);
}
