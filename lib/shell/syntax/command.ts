import type { Assignment, Command, CommandArgument, Redirected, Redirection } from 'unbash';
import { guardVariable, judgeEnvironment } from '../effects/environment.ts';
import { Invocation } from '../invocation.ts';
import { runProgram } from '../run.ts';
import { fork, lookUp, type Context } from '../scope.ts';
import { concat, literal, unknown, type Value } from '../value.ts';
import { expandParts, expandWhole, expandWord } from './expand.ts';
import { cutHeredocs } from './summary.ts';
import { walk, walkSubstitutions } from './walk.ts';

/** One simple command: its assignments, words and redirects. */
export function walkCommand(node: Command, context: Context): Value {
  context.line.spend('commands');
  const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) => expandArgument(word, context));
  const assignments = node.prefix.filter((item) => item.type === 'Assignment');
  const inner = words.length > 0 && assignments.length > 0 ? { ...context, scope: fork(context.scope) } : context;
  for (const assignment of assignments) inner.scope.variables.set(assignment.name, assignedValue(assignment, inner));

  const written = context.source.slice(node.pos, node.end);
  const run = new Invocation(words, { ...inner }, written.includes('\n') ? cutHeredocs(written) : written);
  for (const { name } of assignments) {
    guardVariable(run, name);
    const value = inner.scope.variables.get(name);
    if (value && words.length > 0) run.mention(value);
  }
  return withRedirects(run, node.redirects, () => {
    if (words.length > 0) runProgram(run);
    else run.is('read');
    if (words.length === 0 && assignments.length > 0) judgeEnvironment(run);
  });
}

export function walkRedirected(node: Redirected, context: Context): Value {
  const run = new Invocation([], { ...context }, cutHeredocs(context.source.slice(node.pos, node.end)));
  return withRedirects(run, node.redirects, () => run.delegate(() => walk(node.command, run.context)));
}

function expandArgument(argument: CommandArgument, context: Context): Value[] {
  if (argument.type === 'Word') return expandWord(argument, context);
  return [concat([literal(`${argument.name}=`), assignedValue(argument, context)])];
}

function assignedValue({ name, value, append, index }: Assignment, context: Context): Value {
  if (index) walkSubstitutions(index, context);
  if (value.type === 'ArrayValue') {
    const items = value.elements.flatMap((word) => expandWord(word, context));
    return append ? unknown(`$${name}`) : { ...concat(items, ' '), items };
  }
  const assigned = expandWhole(value, context);
  if (index) return unknown(`$${name}`, assigned);
  return append ? concat([lookUp(name, context) ?? unknown(`$${name}`), assigned]) : assigned;
}

function withRedirects(run: Invocation, redirects: readonly Redirection[], action: () => void): Value {
  const outputs: { target: Value; appends: boolean; isStandard: boolean }[] = [];
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') {
      const { parts, text } = redirect.body;
      run.context.input = parts ? expandParts(parts, run.context) : literal(text);
    } else if (redirect.target && redirect.type === 'HereString') {
      run.context.input = expandWhole(redirect.target, run.context);
    } else if (redirect.target) {
      const { operator, descriptor } = redirect;
      for (const target of expandWord(redirect.target, run.context)) {
        if (operator.endsWith('&') && /^\d*-?$/.test(target.text)) continue;
        run.mention(target);
        if (operator.startsWith('<')) run.context.input = run.contents(target);
        if (!operator.includes('>')) continue;
        const isStandard = descriptor?.type !== 'FileDescriptor' || descriptor.value === 1;
        outputs.push({ target, appends: operator.endsWith('>>') || operator === '<>', isStandard });
      }
    }
  }
  // The shell opens these before the command runs, so a `cd` in it does not move them.
  for (const { target, appends } of outputs) run.change(target, appends ? 'edit' : 'overwrite');
  action();
  for (const { target, appends, isStandard } of outputs) if (isStandard) run.fill(target, run.output, appends);
  run.record();
  return outputs.some(({ isStandard }) => isStandard) ? literal('') : run.output;
}
