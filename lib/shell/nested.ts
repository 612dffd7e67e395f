// Commands that another command runs.
import { Invocation } from './invocation.ts';
import { runProgram } from './run.ts';
import { fork, newScope, type Context, type Scope } from './scope.ts';
import { walkSource } from './syntax/walk.ts';
import { isKnown, unknown, type Value } from './value.ts';

/** Programs whose output is meant for `eval`, and only sets up the shell. */
const SETS_UP_SHELL =
  /^(\$\(|`)\s*(\S*\/)?(ssh-agent|dircolors|(brew shellenv|(py|rb|nod|go|j)env init|fnm env|opam env|mise (activate|env)|conda shell\.\w+|micromamba shell|direnv (hook|export)|(zoxide|starship) init|minikube( -p \S+)? docker-env|poetry env activate|pixi shell-hook|go env))\b[^;&|`$]*[)`]$/;

export function runNested(outer: Invocation, words: Value[], changes: Partial<Context> = {}): Value {
  outer.line.spend('commands');
  outer.line.spend('work', words.length);
  const run = new Invocation(words, { ...outer.context, ...changes }, outer.step.text);
  outer.line.nested(() => runProgram(run, { external: true }));
  run.record();
  return run.output;
}

/** Judges shell code. What is unknown in it stays as written, and so is unknown to the inner shell too. */
export function runScript(outer: Invocation, code: Value, changes: Partial<Context> = {}): Value {
  if (code.download) {
    outer.flag('download-run');
    return unknown();
  }
  if (!isKnown(code)) outer.atLeast('exec');
  if (code.gap === 0 && SETS_UP_SHELL.test(code.text)) return unknown();
  if (code.gap === 0) outer.flag('unknown-code');
  return walkSource(code.text, {
    ...outer.context,
    scope: childScope(outer.scope),
    hasGaps: !isKnown(code),
    ...changes,
  });
}

/** The state in which a new shell starts. */
export function childScope(scope: Scope, positional?: Value[]): Scope {
  return { ...fork(scope), positional, errexit: false, pipefail: false, left: false };
}

/** Judges a command that runs on another machine or in a container. */
export function runElsewhere(
  outer: Invocation,
  command: Value | Value[],
  elsewhere: Scope['elsewhere'] = 'machine',
): void {
  const changes = { scope: { ...newScope(undefined), elsewhere }, own: false };
  if (!Array.isArray(command)) outer.absorb(() => runScript(outer, command, changes));
  else if (command.length > 0) outer.absorb(() => runNested(outer, command, changes));
}
