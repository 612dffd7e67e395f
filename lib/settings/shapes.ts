// The kinds of value that a settings file may hold.
import type { Fields } from './parse.ts';
import { sameName } from './suggest.ts';

export type Shape = Leaf | Section | PerProject;

export interface Leaf {
  kind: 'leaf';
  about: string;
  /** Completes "must be …". */
  expects: string;
  schema: Fields;
  initial: unknown;
  /** The value, tidied, or undefined when it is not of this kind. */
  read(value: unknown): unknown;
  /** Set for a limit: what stands in for a bad value, since the default would lift the limit. */
  closed?: unknown;
}

export interface Section {
  kind: 'section';
  keys: Record<string, Shape>;
}

/** Keyed by a project's path. */
export interface PerProject {
  kind: 'per-project';
  each: Shape;
}

export function section(keys: Record<string, Shape>): Section {
  return { kind: 'section', keys };
}

export function perProject(each: Shape): PerProject {
  return { kind: 'per-project', each };
}

export function flag(initial: boolean, about: string): Leaf {
  const read = (value: unknown): unknown => (typeof unquoted(value) === 'boolean' ? unquoted(value) : undefined);
  return { kind: 'leaf', about, expects: 'true or false', schema: { type: 'boolean' }, initial, read };
}

export function megabytes(initial: number, about: string): Leaf {
  const read = (value: unknown): unknown => aboveZero(value, Number.isFinite);
  const schema = { type: 'number', exclusiveMinimum: 0 };
  return { kind: 'leaf', about, expects: 'a number above 0', schema, initial, read };
}

export function days(initial: number, about: string): Leaf {
  const read = (value: unknown): unknown =>
    aboveZero(value, Number.isInteger) ?? choice(['forever'], about).read(value);
  const schema = { anyOf: [{ type: 'integer', minimum: 1 }, { const: 'forever' }] };
  return { kind: 'leaf', about, expects: 'a whole number above 0, or "forever"', schema, initial, read };
}

/** The first choice is the default. */
export function choice(choices: string[], about: string): Leaf {
  const read = (value: unknown): unknown => (typeof value === 'string' ? sameName(value, choices) : undefined);
  const expects = `one of ${choices.join(', ')}`;
  return { kind: 'leaf', about, expects, schema: { enum: choices }, initial: choices[0], read };
}

export function command(about: string): Leaf {
  const read = (value: unknown): unknown => (isText(value) ? spaced(value).replaceAll('\r\n', '\n').trim() : undefined);
  return { kind: 'leaf', about, expects: 'a string', schema: { type: 'string' }, initial: undefined, read };
}

export function strings(initial: string[] | undefined, about: string): Leaf {
  const read = (value: unknown): unknown =>
    Array.isArray(value) && value.every(isText) ? value.map((each) => each.trim()).filter(Boolean) : undefined;
  const schema = { type: 'array', items: { type: 'string' } };
  return { kind: 'leaf', about, expects: 'a list of strings', schema, initial, read };
}

/** Strings that are each a command, or its first words. */
export function commandList(initial: string[] | undefined, about: string): Leaf {
  const list = strings(initial, about);
  return { ...list, read: (value) => (list.read(value) as string[] | undefined)?.map(spaced) };
}

/** A command copied from a web page may have no-break spaces, which do not separate words. */
function spaced(text: string): string {
  return text.replaceAll('\u00a0', ' ');
}

function aboveZero(value: unknown, isKind: (value: unknown) => boolean): unknown {
  const number = unquoted(value);
  return isKind(number) && (number as number) > 0 ? number : undefined;
}

/** `"30"` and `"false"` can mean only one thing. `"1.000"` can mean two, and stays text. */
function unquoted(value: unknown): unknown {
  const text = typeof value === 'string' ? value.trim().toLowerCase() : '';
  return /^(true|false|(0|[1-9]\d*)(\.\d\d?)?)$/.test(text) ? JSON.parse(text) : value;
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && !value.includes('\0');
}
