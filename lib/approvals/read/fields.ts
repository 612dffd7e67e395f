// The body of a `gh api` request, from its `-f` and `-F` fields or its `--input`.
import { ToriError } from '../../errors.ts';
import { isFields } from '../../settings/parse.ts';
import type { Flags } from './flags.ts';
import type { Command } from './step.ts';

export type Fields = Record<string, unknown>;

export async function fieldsOf({ value, entries }: Flags, { read, place }: Command): Promise<Fields> {
  const given = entries.filter(([name]) => name === 'field' || name === 'raw-field');
  const input = value('input');
  if (input !== undefined && given.length > 0) throw new ToriError('Give either fields or --input, not both.');
  if (input !== undefined) return parseObject(read(input));

  const typed = async (text: string): Promise<unknown> => {
    if (text.startsWith('@')) return read(text.slice(1));
    if (/^(true|false|null|-?(0|[1-9]\d*))$/.test(text)) return JSON.parse(text);
    if (/\{(owner|repo)\}/.test(text)) throw new ToriError('Write the owner and the repository out in a field.');
    const branch = text.includes('{branch}') && (await place.branch());
    return branch ? text.split('{branch}').join(branch) : text;
  };
  const fields: Fields = {};
  for (const [flag, field] of given) {
    const [, name, nesting = '', text = ''] = /^([a-z]\w*)((?:(?:\[\])?\[[a-z]\w*\])*)=(.*)$/is.exec(field) ?? [];
    if (!name)
      throw new ToriError(`The field ${field.split('=')[0]} cannot be read. Give the request as JSON, with --input.`);
    const keys = [name, ...[...nesting.matchAll(/\[(\w*)\]/g)].map(([, key = '']) => key)];
    put(fields, keys, flag === 'field' ? await typed(text) : text);
  }
  return fields;
}

/** The fields that are set, all of which must be among `names`. */
export function only(fields: unknown, names: string): Fields {
  if (!isFields(fields)) throw new ToriError(`It needs an object with some of: ${names}.`);
  const set = Object.entries(fields).filter(([, value]) => value !== null && value !== undefined);
  const [stray] = set.find(([name]) => !names.split(' ').includes(name)) ?? [];
  if (stray !== undefined) throw new ToriError(`A draft cannot hold the field ${stray}. Leave it out.`);
  return Object.fromEntries(set);
}

/** In `comments[][path]`, a key that the last item has already starts the next item. */
function put(into: Fields, [key = '', ...rest]: string[], value: unknown): void {
  if (rest.length === 0) return void (into[key] = value);
  const held = Object.hasOwn(into, key) ? into[key] : undefined;
  if (rest[0] !== '') return put((into[key] = isFields(held) ? held : {}), rest, value);
  const items: Fields[] = (into[key] = Array.isArray(held) ? held : []);
  if (items.length === 0 || Object.hasOwn(items.at(-1) ?? {}, rest[1] ?? '')) items.push({});
  put(items.at(-1) ?? {}, rest.slice(1), value);
}

function parseObject(text: string): Fields {
  try {
    return { ...JSON.parse(text) };
  } catch {
    throw new ToriError('Its input is not valid JSON.');
  }
}
