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
import { judgeOutputOption } from './programs/outputs.ts';
import { applyTables, isKnownProgram } from './programs/tables.ts';
import { judgeImplicitRun, lookThrough } from './programs/wrappers.ts';
import { walk } from './syntax/walk.ts';
import { concat, isKnown, literal, texts } from './value.ts';

const DESTROYING_VERB = /(^|:)(delete|destroy|drop|purge|terminate|wipe|nuke|erase)(-all)?$/;
const HOLDS_NO_DATA = /^(pm2|tldr|apropos|whatis|info|help|pydoc3?|perldoc|ri|ccache)$/;
/** Tools that tori need not otherwise know, or that spell `--version` in their own way. */
const VERSION_FLAGS: [programs: RegExp, flags: RegExp][] = [
  [/^(cc|c\+\+|gcc|g\+\+|clang(\+\+)?|ld|ldd|pnpm|yarn|bun|bundle|mvn|gradle|tsc)$/, /^-v$/],
  [/^(rustc|rustup|pip3?|poetry|uv|ruff)$/, /^-v?V$/],
  [/^(javac|kotlinc?|terraform|tofu|ffmpeg|ffprobe)$/, /^-version$/],
];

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
  judgeVerb(run);
  judgeOutputOption(run);
}

/** Most tools for a service name their subcommands alike. One called by its path is the project's own work. */
function judgeVerb(run: Invocation): void {
  const [program = '', ...args] = texts(run.words);
  if (program.includes('/') || isKnownProgram(run.name) || HOLDS_NO_DATA.test(run.name)) return;
  if (args.some((arg) => /^(--dry-?run|--help|-h|help)\b/.test(arg))) return;
  const end = args.findIndex((arg) => !/^\w[\w:-]*$/.test(arg));
  const verbs = args.slice(0, end < 0 ? 3 : Math.min(end, 3));
  if (verbs.some((verb) => DESTROYING_VERB.test(verb))) run.flag('destroying-verb', [program, ...verbs].join(' '));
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
  if (!only || others.length > 0 || run.step.class === 'exec') return false;
  const flags = VERSION_FLAGS.find(([programs]) => programs.test(run.name))?.[1];
  if (/^--(help|version)$/.test(only.text)) return flags !== undefined || isKnownProgram(run.name);
  return flags?.test(only.text) ?? false;
}
