import { ToriError } from '../errors.ts';

export function hasTerminal(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}

/** Asks on stderr and reads one line, in lower case. Undefined when the person closes the input. */
export async function askLine(question: string): Promise<string | undefined> {
  const { createInterface } = await import('node:readline');
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    lines.once('close', () => resolve(undefined));
    lines.question(question, (answer) => {
      resolve(answer.trim().toLowerCase());
      lines.close();
    });
  });
}

/** A yes-or-no question that defaults to no. Without a terminal it is an error that names `--yes`. */
export async function confirm(question: string): Promise<boolean> {
  if (!hasTerminal()) throw new ToriError(`There is no terminal on which to ask "${question}" Pass --yes to agree.`, 2);
  return /^y(es)?$/.test((await askLine(`${question} [y/N] `)) ?? '');
}
