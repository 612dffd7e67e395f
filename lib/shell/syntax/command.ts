import type { Assignment, Command, CommandArgument, Redirected, Redirection } from 'unbash';
import { guardVariable, judgeEnvironment } from '../effects/environment.ts';
import { Invocation } from '../invocation.ts';
import { runProgram } from '../run.ts';
import { lookUp, type Context } from '../scope.ts';
import { concat, literal, unknown, type Value } from '../value.ts';
import { expandParts, expandWhole, expandWord } from './expand.ts';
import { cutHeredocs } from './summary.ts';
import { walk, walkSubstitutions } from './walk.ts';

/** One simple command: its assignments, words and redirects. */
export function walkCommand(node: Command, context: Context): Value {
  context.line.spend('commands');
  const words = node.name ? expandWord(node.name, context) : [];
  for (const argument of node.args) for (const word of expandArgument(argument, context)) words.push(word);
  const assignments = node.prefix.filter((item) => item.type === 'Assignment');
  const { variables } = context.scope;
  const before = assignments.map(({ name }) => [name, variables.get(name)] as const);
  for (const assignment of assignments) variables.set(assignment.name, assignedValue(assignment, context));

  const written = context.source.slice(node.pos, node.end);
  const run = new Invocation(words, { ...context }, written.includes('\n') ? cutHeredocs(written) : written);
  for (const { name } of assignments) {
    guardVariable(run, name);
    if (words.length > 0) run.mention(variables.get(name) ?? literal(''));
  }
  const output = withRedirects(run, node.redirects, () => {
    if (words.length > 0) return runProgram(run);
    run.is('read');
    if (assignments.length > 0) judgeEnvironment(run);
  });
  // Before a command, an assignment lasts for that command alone.
  for (const [name, value] of words.length > 0 ? before : []) {
    if (value) variables.set(name, value);
    else variables.delete(name);
  }
  return output;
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
      run.context.input = { ...(parts ? expandParts(parts, run.context) : literal(text)), heredoc: true };
    } else if (redirect.target && redirect.type === 'HereString') {
      run.context.input = expandWhole(redirect.target, run.context);
    } else if (redirect.target) {
      const { operator, descriptor } = redirect;
      for (const target of expandWord(redirect.target, run.context)) {
        if (operator === '<&' && /^[1-9]/.test(target.text)) run.context.input = unknown();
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
