import path from 'node:path';
import { judgeEnvironment } from './effects/environment.ts';
import { judgeOutwardSecrets } from './effects/network.ts';
import { judgeGivenGuards } from './effects/private.ts';
import { isSystemProgram, judgeProgramFile } from './effects/trust.ts';
import type { Invocation } from './invocation.ts';
import { judgeConsole } from './programs/databases.ts';
import { judgeFormatter } from './programs/formatters.ts';
import { findProgram } from './programs/index.ts';
import { skipGlobalOptions } from './programs/global-options.ts';
import { judgeNestedAgent } from './programs/tori.ts';
import { applyTables, isKnownProgram } from './programs/tables.ts';
import { judgeImplicitRun, lookThrough } from './programs/wrappers.ts';
import { walk } from './syntax/walk.ts';
import { concat, isKnown, literal } from './value.ts';

/** Learns what a command does. With `external`, as under a wrapper, the shell's functions and aliases do not apply. */
export function runProgram(run: Invocation, { external = false } = {}): void {
  const [program] = run.words;
  if (!program || (!external && runDefinition(run, program.text))) return;
  for (const arg of run.args) run.mention(arg);

  const nameStart = program.text.lastIndexOf('/') + 1;
  if (program.download) return run.flag('download-run');
  if ((!isKnown(program) || program.glob) && program.text !== '[') {
    // `$GOPATH/bin/tool` names its program well enough.
    if (nameStart === 0 || !run.name || /[$`…*?[(){}]/.test(program.text.slice(nameStart)))
      return run.flag('unknown-program', program.text);
    run.atLeast('exec');
  } else if (nameStart > 0 && !isSystemProgram(path.dirname(program.text))) {
    run.atLeast('exec');
    run.mention(program);
    judgeProgramFile(run, program);
  }
  const args = skipGlobalOptions(run);
  judgeImplicitRun(run, args);
  if (asksForHelp(run)) run.is('read');
  else if (lookThrough(run, args)) return;
  else (findProgram(run.name) ?? unknownProgram)(run);
  applyTables(run);
  judgeConsole(run);
  judgeFormatter(run);
  judgeOutwardSecrets(run);
  judgeEnvironment(run);
}

function unknownProgram(run: Invocation): void {
  judgeNestedAgent(run);
  judgeGivenGuards(run, run.args);
}

function runDefinition(run: Invocation, name: string): boolean {
  const { context, scope } = run;
  const alias = scope.aliases.get(name);
  const definition = scope.functions.get(name);
  if (!alias && !definition) return false;
  if (context.calls.includes(name)) {
    if (!alias) run.flag('recursion', name);
    return !alias;
  }
  if (definition) run.line.uncalled.delete(definition.body);
  const calls = [...context.calls, name];
  const { positional } = scope;
  scope.positional = run.args;
  if (alias) run.wrapScript(concat([alias, literal(' "$@"')]), { scope, calls });
  else if (definition) run.delegate(() => walk(definition.body, { ...context, source: definition.source, calls }));
  scope.positional = positional;
  return true;
}

/** A known, installed program that is only asked for its help or its version does nothing else. */
function asksForHelp(run: Invocation): boolean {
  const [only, ...others] = run.args;
  return (
    others.length === 0 &&
    /^--(help|version)$/.test(only?.text ?? '') &&
    run.step.class !== 'exec' &&
    isKnownProgram(run.name)
  );
}
