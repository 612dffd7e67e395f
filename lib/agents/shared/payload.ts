// What an agent sends has no shape that can be relied on. These read it without throwing, but for `required`.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { expandHome } from '../../paths.ts';
import { type Fields, isFields } from '../../settings/parse.ts';

export function objectOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function numberOf(value: unknown): number | undefined {
  return typeof value === 'number' ? value : undefined;
}

/** Every string in a value, a line each. */
export function textsIn(value: unknown): string {
  if (typeof value !== 'object' || value === null) return textOf(value);
  return Object.values(value).map(textsIn).filter(Boolean).join('\n');
}

/** A field without which a call cannot be judged. The throw blocks the call. */
export function required(fields: Fields, key: string): string {
  const value = fields[key];
  if (typeof value !== 'string') throw new Error(`the agent sent it without "${key}"`);
  return value;
}

/** A path as file tools take it: absolute, relative, under `~`, or a `file:` URL. */
export function absolute(file: string, cwd: string): string {
  return path.resolve(cwd, file.startsWith('file://') ? fileURLToPath(file) : expandHome(file));
}
