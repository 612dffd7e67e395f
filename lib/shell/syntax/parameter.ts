import type { ParameterExpansionPart, SimpleExpansionPart } from 'unbash';
import { lookUp, type Context } from '../scope.ts';
import { concat, isKnown, literal, unknown, type Value } from '../value.ts';
import { expandWhole } from './expand.ts';
import { matchesName } from './glob.ts';
import { doubt, walkSubstitutions } from './walk.ts';

const LONGEST_TRIMMED = 300;

/** The value of `$name` or `${name…}`. */
export function expandParameter(part: SimpleExpansionPart | ParameterExpansionPart, context: Context): Value {
  const name = part.type === 'SimpleExpansion' ? part.text.slice(1) : part.parameter;
  const value = variable(name, context);
  const hidden = unknown(part.text, ...(value ? [value] : []));
  if (part.type === 'SimpleExpansion') return value?.gap === 0 ? { ...value, text: part.text } : (value ?? hidden);

  const { operation, prefix, index } = part;
  const isPlain = !prefix && (!index || /^[@*]$/.test(index.text));
  if (isPlain && !operation && !part.text.startsWith('${(')) return value ?? hidden;
  if (isPlain && operation?.type === 'Default') {
    const operand = expandWhole(operation.operand, context);
    if (operation.operator.endsWith('+')) return unknown(part.text, operand);
    if (value && (value.text || !operation.operator.startsWith(':'))) return value;
    const isUnset = value !== undefined || context.line.world.env[name] === undefined;
    return isUnset && operand.text && !operation.operator.endsWith('?') && !/^\d/.test(name) ? operand : hidden;
  }
  if (isPlain && operation?.type === 'Remove') {
    const pattern = expandWhole(operation.operand, context);
    if (!value || !isKnown(pattern)) return hidden;
    // Cutting an extension leaves a matched or listed path in its folder.
    if (value.glob || value.listed)
      return operation.operator === '%' && /^\.[^/]*$/.test(pattern.text) ? stem(value) : hidden;
    return isKnown(value) && value.text.length < LONGEST_TRIMMED
      ? trim(value, operation.operator, pattern.text)
      : hidden;
  }
  if (isPlain && operation?.type === 'Replace') {
    const [pattern, replacement] = [
      expandWhole(operation.pattern, context),
      expandWhole(operation.replacement, context),
    ];
    const staysBelow =
      value &&
      isRelativeFile(value) &&
      isKnown(pattern) &&
      isKnown(replacement) &&
      /^(?!\.git)\.?\w[\w.-]*$/i.test(replacement.text);
    return staysBelow ? { text: './…', gap: 2, listed: 'work' } : hidden;
  }
  // `${x@P}` and zsh's `${(e)x}` run what the variable holds.
  if (operation?.type === 'Unknown' || /^\$\{\(|@P\}$/.test(part.text)) doubt(context, part.text, 'unknown-code');
  walkSubstitutions(part, context);
  return prefix === '#' ? { ...unknown(part.text), plain: true } : hidden;
}

function variable(name: string, context: Context): Value | undefined {
  const { positional } = context.scope;
  if (name === '@' || name === '*') return positional && { ...concat(positional, ' '), items: positional };
  const temp = context.line.world.temp[0];
  return lookUp(name, context) ?? (name === 'TMPDIR' && temp ? literal(temp) : undefined);
}

function isRelativeFile({ text, gap }: Value): boolean {
  return gap === undefined && /^(\.\/)?[\w*]/.test(text) && !/\.\.|\/\./.test(text);
}

function stem(value: Value): Value {
  return value.glob ? { ...value, text: value.text.replace(/\.[^./*]*$/, '') } : { ...value, names: undefined };
}

function trim(value: Value, operator: string, pattern: string): Value {
  const { text } = value;
  const lengths = Array.from({ length: text.length + 1 }, (_, length) => length);
  const fromStart = operator.startsWith('#');
  const length = (operator.length === 2 ? lengths.reverse() : lengths).find((size) =>
    matchesName(pattern, fromStart ? text.slice(0, size) : text.slice(text.length - size)),
  );
  if (length === undefined) return value;
  return { ...value, text: fromStart ? text.slice(length) : text.slice(0, text.length - length) };
}
