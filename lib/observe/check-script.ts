// Which program to stand in for so as to see a check's exit, and the shell code that does it.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { packageFile } from '../package-root.ts';
import type { Step } from '../shell/facts.ts';
import { literal } from './startup-files.ts';

export interface CheckHook {
  /** The first word that the shell runs: the check, or a wrapper that exits as the check does. */
  program: string;
  /** A `case` pattern for its words, each with a space before it. */
  pattern: string;
  /** Text by which a shell knows that its command line holds the check. */
  sign: string;
}

const PASSES_EXIT =
  /^(env|cross-env|g?timeout|nice|nohup|stdbuf|npm|npx|bunx?|pnpm|pnpx|yarn|uvx?|poetry|pipenv|pdm|hatch|bundle|python[\d.]*)$/;
const EXPANDS = /[$`*?[{~]/;
/** A line that looks at how programs are found, or traces itself, would notice the stand-in. */
const LOOKS = /^(which|type|whence|hash|command +-[vV]|(set|\w*sh) +(-\w*x|-o xtrace))/;

/** Undefined when standing in could change what the line does. */
export function hookFor(step: Step, steps: Step[], command: string): CheckHook | undefined {
  const inner = step.wrappers.findLastIndex(([name = '']) => !PASSES_EXIT.test(path.basename(name))) + 1;
  const wrapper = step.wrappers[inner]?.[0];
  const program = wrapper ?? step.words[0] ?? '';
  if (!/^[\w./][\w./+@-]*$/.test(program)) return undefined;
  if (
    steps.some(({ text, wrappers }) => [text, ...wrappers.map((each) => each.join(' '))].some((t) => LOOKS.test(t)))
  ) {
    return undefined;
  }
  if (mayBeKilled(step, command)) return undefined;

  const words = step.words.map((word) => (EXPANDS.test(word) ? '*' : literal(` ${word}`))).join('');
  const sign = /^[\w ./:=@+-]+/.exec(step.text)?.[0].trim() ?? '';
  return {
    program,
    pattern: wrapper ? `${literal(` ${wrapper}`)}*${words}` : words,
    sign: sign && command.includes(sign) ? sign : program,
  };
}

/** The file that shells read while these checks are awaited. `names` are what they report for each. */
export function checkScript(hooks: Map<string, CheckHook>): string {
  const exactFirst = [...hooks].sort(
    ([, a], [, b]) => Number(a.pattern.includes('*')) - Number(b.pattern.includes('*')),
  );
  const keys = exactFirst.map(([name, { pattern }]) => `  ${pattern}) tori_name=${name} ;;`);
  const functions = [...hooks.values()].map(
    ({ program, sign }) =>
      `case \${BASH_EXECUTION_STRING-\${ZSH_EXECUTION_STRING-}} in *${literal(sign)}*)\n` +
      `  typeset -f ${program} >/dev/null || function ${program} { tori_check ${program} "$@"; } ;;\nesac`,
  );
  return [
    readFileSync(packageFile('hooks/check.sh'), 'utf8'),
    `tori_key() { case " $*" in\n${keys.join('\n')}\n  *) return 1 ;;\nesac; }`,
    ...functions,
    '',
  ].join('\n');
}

/** In the background `$!` would name the stand-in, and killing that would leave the check running. */
function mayBeKilled({ text }: Step, command: string): boolean {
  const after = command.slice(command.indexOf(text) + text.length);
  const inBackground = /^[^;\n]*?(?<![&>|])&(?![&>])/.test(after);
  return inBackground && (/\bkill\b/.test(after) || (after.includes('$!') && !/\bwait\b/.test(after)));
}
