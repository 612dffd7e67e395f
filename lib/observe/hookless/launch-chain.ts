// Tells the programs that only start the agent from the agent itself.
import path from 'node:path';
import { readSmallFile } from '../../secrets/find.ts';
import { isShell, shellLine } from './command-line.ts';
import type { Start } from './start.ts';

/**
 * What a process of the launch chain makes of the programs that it starts.
 * `runner`: they continue the chain (`npx`, `uv run`). `launcher`: they are its helpers, and it will become the agent
 * (a version manager's script). `agent`: they are calls. `script`: so is the one that it turns into at its end.
 */
export type Part = 'runner' | 'launcher' | 'agent' | 'script';

const RUNNER =
  /^(npx|npm|pnpm|pnpx|yarn|bunx|corepack|uv|uvx|pipx|poetry|pdm|pipenv|hatch|conda|mamba|micromamba|pixi|tsx|volta|mise|direnv|dotenv|op|g?timeout|time|setsid|caffeinate|bwrap|sudo)$/;
const INTERPRETER = /^(node|nodejs|bun|deno|python[\d.]*|ruby|perl|env)$/i;
const PREPARATION = /^\s*((cd|export|source|\.)\s[^;&|\n]*(&&|;|\n)\s*)*/;

export function partOf(start: Start): Part {
  const line = shellLine(start);
  if (line !== undefined) {
    if (!/[;|\n`(]|&(?!\d)/.test(line.replace(PREPARATION, '').trim())) return 'runner';
    return /(^|[;&\n])\s*exec\s+[^\d<>]/.test(line) ? 'agent' : 'script';
  }
  // npm gives itself a title, such as "npm exec agent".
  if (RUNNER.test(path.basename(programOf(start) ?? '').replace(/(-cli)?\.c?js$| .*/, ''))) return 'runner';

  const text = readSmallFile(scriptOf(start) ?? start.file);
  if (!isShell(start.file) && !/^#!.*sh\b/.test(text)) return 'agent';
  const lines = text.split('\n').filter((each) => !/^\s*(#|$)/.test(each));
  if (lines.slice(-8).some((each) => /^\s*exec\s+[^\d<>{]/.test(each))) return 'launcher';
  const passedTo = /^\s*(\S+).*"\$@"\s*$/.exec(lines.at(-1) ?? '')?.[1];
  return passedTo &&
    !text.includes(`${passedTo}()`) &&
    !text.includes(`${passedTo} ()`) &&
    !text.includes(`function ${passedTo}`)
    ? 'runner'
    : 'agent';
}

/** The same for a program and for the one that it starts in its own stead: its name and its arguments. */
export function identityOf(start: Start): string | undefined {
  const program = programOf(start);
  if (program === undefined) return undefined;
  const at = start.argv.findIndex((word) => path.basename(word) === path.basename(program));
  return [path.parse(program).name, ...start.argv.slice(Math.max(at, 0) + 1)].join('\0');
}

/** The file, or for an interpreter its script. */
function programOf(start: Start): string | undefined {
  return interprets(start.file) ? scriptOf(start) : start.file;
}

function interprets(file: string): boolean {
  return isShell(file) || INTERPRETER.test(path.basename(file));
}

function scriptOf({ file, argv, cwd }: Start): string | undefined {
  if (!interprets(file)) return undefined;
  const at = argv.findIndex((word, index) => index > 0 && !word.startsWith('-'));
  return at > 0 && !/^-\w*[cepm]$|^--eval$/.test(argv[at - 1] ?? '') ? path.resolve(cwd, argv[at] ?? '') : undefined;
}
