import { parseArgs } from 'node:util';
import { ToriError } from '../../errors.ts';
import { list } from '../../shell/options.ts';

export interface Flags {
  operands: string[];
  /** In the order given. */
  entries: [name: string, value: string][];
  /** True, or undefined so that it is left out of a draft. */
  has(name: string): true | undefined;
  value(name: string): string | undefined;
  values(name: string): string[] | undefined;
}

/**
 * Reads a command's options by a spec such as `'t|title= d|draft'`. Where the gate guesses at an option that it does
 * not know, this refuses it, since a draft must leave nothing out.
 */
export function readFlags(args: string[], spec: string): Flags {
  const options = Object.fromEntries(
    list(spec).map((entry) => {
      const [name = '', short] = entry.replace('=', '').split('|').reverse();
      return [name, { type: entry.endsWith('=') ? 'string' : 'boolean', ...(short && { short }) } as const];
    }),
  );
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const entries: Flags['entries'] = [];
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value, inlineValue } = token;
    const type = Object.hasOwn(options, name) ? options[name]?.type : undefined;
    if (!type) throw new ToriError(`A draft cannot hold ${rawName}. Leave it out.`);
    if ((type === 'string') !== (value !== undefined))
      throw new ToriError(`${rawName} ${type === 'string' ? 'needs a value' : 'takes no value here'}.`);
    const text = inlineValue && !rawName.startsWith('--') ? value.replace(/^=/, '') : value;
    entries.push([name, text ?? '']);
  }
  const values = (name: string): string[] | undefined => {
    const found = entries.flatMap(([each, value]) => (each === name ? [value] : []));
    return found.length > 0 ? found : undefined;
  };
  return {
    operands: positionals,
    entries,
    values,
    has: (name) => values(name) && true,
    value: (name) => values(name)?.at(-1),
  };
}
