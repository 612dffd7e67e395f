import { judgeScriptFile } from '../effects/trust.ts';
import type { Invocation, Program } from '../invocation.ts';
import { childScope, runScript } from '../nested.ts';
import type { Scope } from '../scope.ts';
import { concat, literal, type Value } from '../value.ts';
import { applyShellOptions, noteHiddenGlobs } from './builtins.ts';

const shell: Program = (run) => {
  const scope = childScope(run.scope);
  const operands = applyShellOptions(scope, run.args);
  const flags = run.args.slice(0, run.args.length - operands.length).map(({ text }) => text);
  const has = (letter: string): boolean => flags.some((flag) => /^-[a-zA-Z]+$/.test(flag) && flag.includes(letter));
  const [first, ...rest] = operands;
  noteHiddenGlobs(run, run.args);
  if (has('i') || flags.some((flag) => /^--(rcfile|init-file)$/.test(flag))) run.atLeast('exec');
  if (has('n') && !has('i')) return run.is('read');
  if (has('c') || flags.includes('--command')) {
    return first ? run.wrapScript(first, { scope: { ...scope, positional: rest.slice(1) } }) : undefined;
  }
  if (first && !has('s')) return runFile(run, first, { ...scope, positional: rest });
  const { input } = run.context;
  if (input) run.wrapScript(input, { scope: { ...scope, positional: operands }, input: undefined });
};

/** A script file is judged by its contents when they come from this line, and else by whose file it is. */
function runFile(run: Invocation, file: Value, scope: Scope): void {
  const isStream = /^(-$|\/dev\/)/.test(file.text);
  const code = run.contents(file);
  run.atLeast('exec');
  if (!isStream) judgeScriptFile(run, file);
  const isCompletion = /^(source|\.)$/.test(run.name) && /\bcompletions?\b/.test(run.step.text) && !code.download;
  if (code.gap !== 0 || (isStream && !isCompletion))
    run.absorb(() => runScript(run, code, { scope, input: undefined }));
}

export const SHELL_PROGRAMS: Record<string, Program> = {
  'sh bash zsh dash ksh mksh ash rbash fish csh tcsh': shell,
  'source .'(run) {
    const [file] = run.options('', true).operands;
    if (file) runFile(run, file, run.scope);
  },
  eval: (run) =>
    run.wrapScript(
      concat(
        run.args.filter(({ text }) => text !== '--'),
        ' ',
      ),
      { scope: run.scope },
    ),
  trap(run) {
    const [code = literal(''), ...signals] = run.options('', true).operands;
    run.is('read');
    if (signals.length > 0 && code.text !== '-') run.wrapScript(code, { own: false });
  },
  'at batch'(run) {
    if (run.context.input) run.absorb(() => runScript(run, run.contents(literal('-')), { input: undefined }));
  },
};
