import path from 'node:path';
import { parse, type Word, type WordPart } from 'unbash';
import { fork, lookUp, type Context } from '../scope.ts';
import { concat, fields, isKnown, literal, unknown, type Value } from '../value.ts';
import { expandBraces } from './braces.ts';
import { GLOB_CHARACTER } from './glob.ts';
import { expandParameter } from './parameter.ts';
import { doubt, walkScript, walkSubstitutions } from './walk.ts';

/** Bash runs a substitution in an array subscript whenever it takes the text for a number or a name, quoted or not. */
export const HIDES_COMMAND = /\w\[[^\]\n]{0,40}(\$\(|`)/;

/** The arguments that a word becomes. The commands substituted in it are judged on the way. */
export function expandWord(word: Word, context: Context): Value[] {
  context.line.spend('work', 1 + word.text.length / 200);
  if (!word.parts?.some((part) => part.type === 'BraceExpansion')) return splitWord(word, context);
  const words = expandBraces(word.text);
  if (!words) return splitWord(word, context);
  context.line.spend('work', words.length);
  const source = `: ${words.join(' ')}`;
  const command = parse(source).commands[0]?.command;
  if (command?.type !== 'Command') return splitWord(word, context);
  return command.args.flatMap((each) => (each.type === 'Word' ? splitWord(each, { ...context, source }) : []));
}

/** A word that stays one word, as in an assignment or a here-string. */
export function expandWhole(word: Word, context: Context): Value {
  return withHome(word, word.parts ? expandParts(word.parts, context) : written(word.value, context), context);
}

export function expandParts(parts: readonly WordPart[], context: Context): Value {
  const value = concat(parts.map((part) => expandPart(part, context)));
  context.line.spend('work', value.text.length / 200);
  return value;
}

function splitWord(word: Word, context: Context): Value[] {
  if (!word.parts) return [withHome(word, written(word.value, context), context)];
  const words: Value[][] = [[]];
  for (const part of word.parts) {
    const value = expandPart(part, context);
    context.line.spend('work', value.text.length / 200);
    const splits = /^(Simple|Parameter|Command)Expansion$/.test(part.type);
    const isList = part.type === 'DoubleQuoted' && /^"\$(@|\{(\w+\[@\]|@)\})"$/.test(part.text);
    const pieces = splits ? fields(value).map(asPattern) : isList ? (value.items ?? [value]) : [value];
    context.line.spend('work', pieces.length);
    const isSpaced = (edge: string): boolean => splits && !value.items && isKnown(value) && /\s/.test(edge);
    if (isSpaced(value.text.charAt(0))) words.push([]);
    for (const [index, piece] of pieces.entries()) {
      if (index > 0) words.push([]);
      words.at(-1)?.push(piece);
    }
    if (isSpaced(value.text.slice(-1))) words.push([]);
  }
  return words
    .filter((pieces) => pieces.length > 0)
    .map((pieces, index) => (index === 0 ? withHome(word, concat(pieces), context) : concat(pieces)));
}

function written(text: string, context: Context): Value {
  if (HIDES_COMMAND.test(text)) doubt(context, text.slice(0, 80));
  const gap = context.hasGaps ? text.search(/[$`…]/) : -1;
  return gap < 0 ? literal(text) : { text, gap };
}

function asPattern(value: Value): Value {
  return isKnown(value) && GLOB_CHARACTER.test(value.text) ? { ...value, glob: true } : value;
}

function expandPart(part: WordPart, context: Context): Value {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return written(part.value, context);
    case 'Glob':
      walkSubstitutions(part, context);
      return { text: part.value, glob: true };
    case 'DoubleQuoted':
    case 'LocaleString':
      return expandParts(part.parts, context);
    case 'SimpleExpansion':
    case 'ParameterExpansion':
      return context.line.nested(() => expandParameter(part, context));
    case 'CommandExpansion':
    case 'ProcessSubstitution': {
      const output = walkScript(part.script, { ...context, scope: fork(context.scope), own: false });
      if (part.type === 'CommandExpansion') return substituted(output, part.text);
      const file = `/dev/fd/${context.line.written.size + 63}`;
      context.line.written.set(file, output);
      return literal(file);
    }
    case 'ExtendedGlob':
      // In zsh a qualifier such as `*(e:…:)` runs code.
      doubt(context, part.text, /^(e\W|\+\w)/.test(part.pattern) ? 'unknown-code' : undefined);
      walkSubstitutions(part, context);
      return { text: '*', glob: true };
    default:
      walkSubstitutions(part, context);
      return { ...unknown(part.text), plain: part.type === 'ArithmeticExpansion' };
  }
}

function substituted(output: Value, text: string): Value {
  if (isKnown(output)) return { ...output, text: output.text.trimEnd() };
  if (output.items?.length === 1 && output.items[0]) return { ...output.items[0], items: output.items };
  return output.gap ? output : { ...output, text };
}

function withHome(word: Word, value: Value, context: Context): Value {
  if (!/^(~|"?\$\{?TMPDIR)/.test(word.text)) return value;
  const [tilde, user = ''] = /^~([\w.+-]*)(?=\/|$)/.exec(word.text) ?? [];
  if (!tilde) return isUnsetTemp(word, value, context) ? unknown(word.value) : value;
  const { home } = context.line.world;
  const name = { '': 'HOME', '+': 'PWD', '-': 'OLDPWD' }[user];
  const others = user === 'root' && path.basename(home) !== user ? '/root' : path.join(path.dirname(home), user);
  const folder = typeof name === 'string' ? (lookUp(name, context) ?? unknown(tilde)) : literal(others);
  const gap = value.gap === undefined ? undefined : value.gap - tilde.length;
  return concat([folder, { ...value, text: value.text.slice(tilde.length), gap }]);
}

/** An unset TMPDIR is taken for a temp folder, unless the path would name something real without it. */
function isUnsetTemp(word: Word, value: Value, { line: { world }, scope }: Context): boolean {
  if (!/^"?\$(TMPDIR|\{TMPDIR\})/.test(word.text) || world.env.TMPDIR || scope.variables.has('TMPDIR')) return false;
  const top = value.text.slice(world.temp[0]?.length).split('/')[1] ?? '';
  return GLOB_CHARACTER.test(top) || world.files.kind(`/${top}`) !== undefined;
}
