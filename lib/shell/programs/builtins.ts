// Commands that change the shell's own state, or print what can be worked out beforehand.
import path from 'node:path';
import { isSecretName } from '../../secrets/names.ts';
import { guardVariable } from '../effects/environment.ts';
import { installedPath } from '../effects/places.ts';
import type { Invocation, Program } from '../invocation.ts';
import { expandGlob } from '../syntax/glob.ts';
import type { Scope } from '../scope.ts';
import { concat, fields, isKnown, literal, slice, unknown, type Value } from '../value.ts';

const cd: Program = (run) => {
  const { scope, line } = run;
  const [operand = scope.variables.get('HOME') ?? literal(line.world.home)] = run.options('').operands;
  const goesBack = operand.text === '-' || run.name === 'popd';
  const target = goesBack ? (scope.variables.get('OLDPWD') ?? unknown()) : operand;
  const written = run.path(target);
  const matches = target.glob && written ? expandGlob(written, line) : undefined;
  const folder = matches?.[0] ?? written;
  const exists = folder !== undefined && (line.made.has(folder) || line.world.files.kind(folder) !== undefined);
  if (!exists && !scope.errexit) scope.stayed ??= scope.cwd;
  else if (target.text.startsWith('/')) scope.stayed = undefined;
  scope.variables.set('OLDPWD', scope.cwd === undefined ? unknown() : literal(scope.cwd));
  if (exists) scope.variables.delete('PWD');
  scope.cwd = folder;
  run.is('read');
  run.output = literal('');
};

const declare: Program = (run) => {
  const options = run.options('');
  for (const word of options.operands) {
    const [name = ''] = word.text.split(/\+?=/, 1);
    const value = slice(word, word.text.indexOf('=') + 1);
    if (word.text !== name || options.has('n')) guardVariable(run, name);
    if (!/^\w+$/.test(name)) run.atLeast('exec');
    else if (word.text !== name)
      run.scope.variables.set(name, options.has('n', 'a', 'A') ? unknown(`$${name}`) : value);
    else if (options.has('n')) run.scope.variables.set(name, unknown(`$${name}`));
  }
  run.is('read');
  run.output = options.operands.length > 0 ? literal('') : { ...unknown(), secret: 'the environment' };
};

const unset: Program = (run) => {
  for (const { text: name } of run.options('').operands) {
    guardVariable(run, name);
    run.scope.variables.set(name, literal(''));
  }
  run.is('read');
};

/** Applies `-e`, `+e` and `-o pipefail`, and gives the words that follow the options. */
export function applyShellOptions(scope: Scope, args: Value[]): Value[] {
  const rest = [...args];
  while (/^[-+]./.test(rest[0]?.text ?? '')) {
    const flags = rest.shift()?.text ?? '';
    if (flags === '--') break;
    if (/^--(rcfile|init-file)$/.test(flags)) rest.shift();
    if (flags.startsWith('--')) continue;
    const named = /[oO]/.test(flags) ? rest.shift()?.text : undefined;
    if (flags.includes('e') || named === 'errexit') scope.errexit = flags.startsWith('-');
    if (named === 'pipefail') scope.pipefail = flags.startsWith('-');
  }
  return rest;
}

/** Once on, it is taken to stay on, for every shell of the line. */
export function noteHiddenGlobs(run: Invocation, options: Value[]): void {
  if (options.some(({ text }) => /^(dot_?glob|glob_?dots)$/i.test(text))) run.line.globsHidden = true;
}

const set: Program = (run) => {
  noteHiddenGlobs(run, run.args);
  const rest = applyShellOptions(run.scope, run.args);
  if (rest.length > 0) run.scope.positional = rest;
  run.is('read');
  run.output = run.args.length > 0 ? literal('') : { ...unknown(), secret: 'the environment' };
};

const read: Program = (run) => {
  const options = run.options('a= d= n= N= p= t= u= i=');
  const names = [...options.operands, ...options.values('a')].map(({ text }) => text);
  const lines = fields(run.context.input ?? unknown(), /\n/);
  const [line = unknown()] = lines;
  for (const name of names) {
    const isWhole = names.length === 1 && lines.length === 1 && run.name === 'read' && !options.has('a');
    run.scope.variables.set(name, isWhole ? line : { ...unknown(`$${name}`, line), plain: line.plain });
  }
  run.is(names.every((name) => /^\w+$/.test(name)) ? 'read' : 'exec');
};

const echo: Program = (run) => {
  const start = run.args.findIndex(({ text }) => !/^-[neE]+$/.test(text));
  const flags = run.args.slice(0, Math.max(start, 0)).map(({ text }) => text);
  const words = start < 0 ? [] : run.args.slice(start);
  const value = concat([concat(words, ' '), literal(flags.join('').includes('n') ? '' : '\n')]);
  run.is('read');
  run.output = flags.join('').includes('e') ? unescaped(value) : value;
};

const printf: Program = (run) => {
  const options = run.options('v=', true);
  const [format = literal(''), ...values] = options.operands;
  const pieces: Value[] = [];
  const tokens = format.text.split(/(%[-+ #0-9.]*[a-zA-Z%])/);
  do {
    run.line.spend('work', tokens.length);
    for (const [index, token] of tokens.entries()) {
      const value =
        index % 2 === 0 || token === '%%' ? literal(token.replace('%%', '%')) : (values.shift() ?? literal(''));
      pieces.push(index % 2 === 0 || token === '%b' ? unescaped(value) : value);
    }
  } while (values.length > 0 && /%[^%]/.test(format.text));
  const output = isKnown(format) ? concat(pieces) : unknown('…', ...run.args);
  const variable = options.value('v')?.text;
  if (variable) run.scope.variables.set(variable, output);
  run.is(variable?.includes('[') ? 'exec' : 'read');
  run.output = variable ? literal('') : output;
};

function unescaped(value: Value): Value {
  const text = value.text.replace(/\\(x[\da-f]{1,2}|0?[0-7]{1,3}|[nt\\])/gi, (whole, code: string) => {
    if (/^[x\d]/.test(code))
      return String.fromCharCode(code.startsWith('x') ? parseInt(code.slice(1), 16) : parseInt(code, 8));
    return { n: '\n', t: '\t', '\\': '\\' }[code] ?? whole;
  });
  return { ...value, text: text.replaceAll('\0', '\n') };
}

const exit: Program = (run) => {
  // A failing exit elsewhere in the line could be what made the line fail.
  if (/^[1-9]\d*$/.test(run.args[0]?.text ?? '')) run.step.exit = 'own';
  else run.scope.left = true;
  run.is('read');
};

const alias: Program = (run) => {
  for (const word of run.args) {
    const equals = word.text.indexOf('=');
    if (equals <= 0) continue;
    run.absorbGuess(slice(word, equals + 1));
    run.scope.aliases.set(word.text.slice(0, equals), slice(word, equals + 1));
  }
  run.is(run.args.some(({ text }) => text.includes('=')) ? 'exec' : 'read');
};

const mktemp: Program = (run) => {
  const options = run.options('p= tmpdir? suffix= d|directory');
  const [template] = options.operands;
  const temp = literal(run.line.world.temp[0] ?? '/tmp');
  const inTemp = !template || options.has('t', 'tmpdir', 'p');
  const name = template ?? literal(`tmp.${'X'.repeat(8)}${run.line.made.size}`);
  const file = inTemp ? concat([options.value('p') ?? options.value('tmpdir') ?? temp, name], '/') : name;
  run.line.made.add(run.path(file) ?? '');
  run.is('write');
  run.output = file;
};

/** A reader whose output follows from its first operand. */
function prints(compute: (operand: Value, run: Invocation) => string | undefined): Program {
  return (run) => {
    const { operands } = run.options('');
    const [operand = literal('.')] = operands;
    const text = isKnown(operand) && !operand.glob && operands.length < 2 ? compute(operand, run) : undefined;
    run.is('read');
    if (text !== undefined) run.output = literal(`${text}\n`);
  };
}

const printenv: Program = (run) => {
  const name = run.args.find(({ text }) => isSecretName(text))?.text;
  run.is('read');
  run.output = { ...unknown(), secret: run.args.length === 0 ? 'the environment' : name && `$${name}` };
};

export const BUILTIN_PROGRAMS: Record<string, Program> = {
  'cd pushd popd': cd,
  'export declare typeset local readonly': declare,
  'read mapfile readarray': read,
  'exit return': exit,
  unset,
  set,
  echo,
  printf,
  alias,
  mktemp,
  printenv,
  'shopt setopt'(run) {
    noteHiddenGlobs(run, run.args);
    run.is('read');
  },
  shift(run) {
    run.scope.positional = run.scope.positional?.slice(Number(run.args[0]?.text ?? 1));
    run.is('read');
  },
  'pwd realpath': prints((operand, run) => run.path(operand)),
  which: prints(({ text }, run) => installedPath(text, run.line.world)),
  dirname: prints(({ text }) => path.dirname(text)),
  basename: prints(({ text }) => path.basename(text)),
};
