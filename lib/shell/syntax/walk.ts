// Walks the syntax tree in the order in which the shell would run it. Each function gives the node's output.
import { forEachChild, parse } from 'unbash';
import type { AndOr, CompoundList, For, ParsedScript, Pipeline, PipelineNode, Select, Statement } from 'unbash';
import type { SyntaxNode, While } from 'unbash';
import type { HazardId } from '../hazards/index.ts';
import { Invocation } from '../invocation.ts';
import { LimitReached, LIMITS } from '../limits.ts';
import { fork, perhaps, type Context } from '../scope.ts';
import { concat, fields, isKnown, literal, unknown, type Value } from '../value.ts';
import { walkCommand, walkRedirected } from './command.ts';
import { expandWhole, expandWord, HIDES_COMMAND } from './expand.ts';
import { cutHeredocs } from './summary.ts';

export type Node = PipelineNode | AndOr | CompoundList;

export function walkSource(source: string, context: Context): Value {
  context.line.spend('work', source.length / 200);
  // The parser rescans the text once for each open substitution, so that is limited before it starts.
  let open = 0;
  for (const bracket of source.match(/[$<>]\(|\$\{|[)}]/g) ?? []) {
    open = Math.max(0, open + (bracket.length === 2 ? 1 : -1));
    if (open > LIMITS.nesting) throw new LimitReached(`nesting over ${LIMITS.nesting}`);
  }
  return walkScript(parse(source), { ...context, source });
}

export function walkScript(script: ParsedScript | undefined, context: Context): Value {
  const inner = script?.source === undefined ? context : { ...context, source: script.source };
  const output = script ? context.line.nested(() => walkList(script.commands, inner)) : unknown();
  const error = script ? script.errors?.[0]?.message : 'an unfinished substitution';
  if (error) {
    context.line.parsed = false;
    doubt(context, cutHeredocs(inner.source.slice(script?.pos, script?.end).slice(0, 200)), 'unparsable', error);
  }
  return output;
}

/** Notes text that may run something, and that is no command of its own. */
export function doubt(context: Context, text: string, id?: HazardId, subject?: string): void {
  const run = new Invocation([], { ...context, own: false }, text);
  if (id) run.flag(id, subject);
  run.record();
}

/** Judges the commands substituted anywhere in a node whose own value does not matter. */
export function walkSubstitutions(node: SyntaxNode, context: Context): void {
  forEachChild(node, (child) => {
    context.line.spend('work');
    if (child.type === 'Script') walkScript(child, { ...context, scope: fork(context.scope), own: false });
    else walkSubstitutions(child, context);
  });
}

export function walk(node: Node, context: Context): Value {
  if (node.type === 'Command') return walkCommand(node, context);
  return context.line.nested(() => walkCompound(node, context));
}

function walkCompound(node: Exclude<Node, { type: 'Command' }>, context: Context): Value {
  const hidden = { ...context, own: false };
  const branch = (body: Node): Value => perhaps(context.scope, () => walk(body, hidden));
  switch (node.type) {
    case 'CompoundList':
      return walkList(node.commands, context);
    case 'AndOr':
      return walkChain(node, context);
    case 'Pipeline':
      return walkPipeline(node, context);
    case 'Redirected':
      return walkRedirected(node, context);
    case 'BraceGroup':
      return walk(node.body, context);
    case 'Subshell':
      return walk(node.body, { ...context, scope: fork(context.scope) });
    case 'Coproc':
      return walk(node.body, { ...hidden, scope: fork(context.scope) });
    case 'Function':
      context.scope.functions.set(node.name.value, { body: node.body, source: context.source });
      context.line.uncalled.set(node.body, hidden);
      return literal('');
    case 'If': {
      const arms = [node, ...node.elif].flatMap(({ clause, then }) => [walk(clause, hidden), branch(then)]);
      return unknown('…', ...arms, ...(node.else ? [branch(node.else)] : []));
    }
    case 'Case':
      expandWhole(node.word, context);
      for (const { pattern } of node.items) for (const word of pattern) walkSubstitutions(word, context);
      return unknown('…', ...node.items.map((item) => branch(item.body)));
    case 'For':
    case 'Select':
      return walkFor(node, hidden);
    case 'While':
      return walkWhile(node, hidden);
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) if (part) walkSubstitutions(part, context);
      return unknown('…', branch(node.body));
    case 'TestCommand':
    case 'ArithmeticCommand': {
      walkSubstitutions(node, context);
      const run = new Invocation([literal('test')], context, context.source.slice(node.pos, node.end));
      run.is(HIDES_COMMAND.test(run.step.text) ? 'exec' : 'read');
      run.record();
      return literal('');
    }
  }
}

function walkList(statements: readonly Statement[], context: Context): Value {
  const { scope } = context;
  const outputs = statements.map(({ command, background }, index) => {
    if (background) return walk(command, { ...context, scope: fork(scope), own: false });
    // `set -e` ignores a failure in any but the last member of a chain.
    const decides = index === statements.length - 1 || (scope.errexit === true && command.type !== 'AndOr');
    return walk(command, { ...context, own: context.own && decides && !scope.left });
  });
  return concat(outputs);
}

function walkChain({ commands, operators }: AndOr, context: Context): Value {
  const { scope } = context;
  const inner = { ...context, own: context.own && !operators.includes('||') };
  const before = scope.stayed;
  let stayed: string | undefined;
  const outputs = commands.map((command, index) => {
    if (index === 0) return walk(command, inner);
    const isFallback = operators[index - 1] === '||';
    if (isFallback && command.type === 'Command' && /^(exit|return)$/.test(command.name?.value ?? '')) {
      [scope.stayed, stayed] = [before, undefined];
    } else if (!isFallback && scope.stayed !== before) {
      // What follows `&&` runs only when the `cd` before it worked.
      [stayed, scope.stayed] = [stayed ?? scope.stayed, before];
    } else if (isFallback) {
      scope.stayed ??= stayed;
    }
    return perhaps(scope, () => walk(command, inner));
  });
  scope.stayed = stayed ?? scope.stayed;
  return operators.includes('||') ? unknown('…', ...outputs) : concat(outputs);
}

function walkPipeline({ commands, prefixes }: Pipeline, context: Context): Value {
  const own = context.own && !prefixes.some((prefix) => prefix.type === 'Negation');
  let { input } = context;
  for (const [index, command] of commands.entries()) {
    const scope = commands.length > 1 ? fork(context.scope) : context.scope;
    const decides = index === commands.length - 1 || scope.pipefail === true;
    input = walk(command, { ...context, scope, input, own: own && decides });
  }
  return input ?? literal('');
}

function walkFor(node: For | Select, context: Context): Value {
  const words = node.wordlist?.flatMap((word) => expandWord(word, context)) ?? context.scope.positional;
  const outputs = rounds(words ?? []).map((value) => {
    context.scope.variables.set(node.name.value, value);
    return walk(node.body, context);
  });
  return unknown('…', ...outputs);
}

/** A loop that reads its input runs once for each line that is known. */
function walkWhile({ clause, body }: While, context: Context): Value {
  const known = new Map(context.scope.variables);
  const inputs = context.input ? rounds(fields(context.input, /\n/)) : [undefined];
  const outputs = inputs.map((input) => {
    walk(clause, { ...context, input });
    return perhaps(context.scope, () => walk(body, context));
  });
  // A later round sees what an earlier one assigned.
  const assigns = [...known].some(([name, value]) => isKnown(value) && context.scope.variables.get(name)?.gap === 0);
  return unknown('…', ...outputs, ...(assigns ? [walk(body, context)] : []));
}

/** Too many rounds become one, over whatever the words begin with. */
function rounds(values: Value[]): Value[] {
  const [first] = values;
  if (!first) return [unknown()];
  if (values.length <= LIMITS.rounds) return values;
  let prefix = first.text.slice(0, 200);
  while (!values.every((value) => value.text.startsWith(prefix))) prefix = prefix.slice(0, -1);
  const plain = values.every((value) => /^\w+$/.test(value.text));
  return [values.every(isKnown) ? { text: `${prefix}…`, gap: prefix.length, plain } : unknown()];
}
