// The kinds of value that a settings file may hold.
import type { Fields } from './parse.ts';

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
  const read = (value: unknown): unknown => (typeof value === 'boolean' ? value : undefined);
  return { kind: 'leaf', about, expects: 'true or false', schema: { type: 'boolean' }, initial, read };
}

export function megabytes(initial: number, about: string): Leaf {
  const read = (value: unknown): unknown => (Number.isFinite(value) && (value as number) > 0 ? value : undefined);
  const schema = { type: 'number', exclusiveMinimum: 0 };
  return { kind: 'leaf', about, expects: 'a number above 0', schema, initial, read };
}

export function days(initial: number, about: string): Leaf {
  const read = (value: unknown): unknown =>
    Number.isInteger(value) && (value as number) > 0 ? value : choice(['forever'], about).read(value);
  const schema = { anyOf: [{ type: 'integer', minimum: 1 }, { const: 'forever' }] };
  return { kind: 'leaf', about, expects: 'a whole number above 0, or "forever"', schema, initial, read };
}

/** The first choice is the default. */
export function choice(choices: string[], about: string): Leaf {
  const read = (value: unknown): unknown =>
    choices.find((each) => typeof value === 'string' && each === value.trim().toLowerCase());
  const expects = `one of ${choices.join(', ')}`;
  return { kind: 'leaf', about, expects, schema: { enum: choices }, initial: choices[0], read };
}

export function command(about: string): Leaf {
  const read = (value: unknown): unknown => (isText(value) ? value.replaceAll('\r\n', '\n').trim() : undefined);
  return { kind: 'leaf', about, expects: 'a string', schema: { type: 'string' }, initial: undefined, read };
}

export function strings(initial: string[] | undefined, about: string): Leaf {
  const read = (value: unknown): unknown =>
    Array.isArray(value) && value.every(isText) ? value.map((each) => each.trim()).filter(Boolean) : undefined;
  const schema = { type: 'array', items: { type: 'string' } };
  return { kind: 'leaf', about, expects: 'a list of strings', schema, initial, read };
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && !value.includes('\0');
}
