// Small private JSON files that several processes share without a lock: each is replaced, or created, in one step.
import fs from 'node:fs';
import path from 'node:path';
import { type GenericSchema, is } from 'valibot';
import { attempt, codeOf } from '../errors.ts';

export const FORMAT = 1;
/** For how many days of use what has ended is kept. */
export const KEPT_DAYS = 30;

export function makeFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** Without `flush` it does not wait for the disk, and a power cut may leave the file empty. */
export function putJson(file: string, value: object, { flush = true } = {}): void {
  makeFolder(path.dirname(file));
  fs.renameSync(stage(file, value, flush), file);
}

/** Makes the latest change to a folder's entries outlast a power cut. */
export function syncFolder(folder: string): void {
  const descriptor = fs.openSync(folder, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** False if the file is there already, or its folder is gone. Of two that race, one wins. */
export function claimJson(file: string, value: object): boolean {
  let staged: string | undefined;
  try {
    fs.linkSync((staged = stage(file, value, true)), file);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST' || codeOf(error) === 'ENOENT') return false;
    throw error;
  } finally {
    if (staged) fs.rmSync(staged, { force: true });
  }
}

/** Undefined for a file that is missing, torn, in another format or not as `schema` says. */
export function getJson<Value>(file: string, schema: GenericSchema<Value>): Value | undefined {
  return parseJson(textOf(file), schema);
}

export function parseJson<Value>(text: string, schema: GenericSchema<Value>): Value | undefined {
  const { version, ...value } = parseObject(text);
  return version === FORMAT && is(schema, value) ? value : undefined;
}

/** Empty for text that is not a JSON object. */
export function parseObject(text: string): Record<string, unknown> {
  return attempt(() => Object(JSON.parse(text))) ?? {};
}

export function textOf(file: string): string {
  return unlessMissing(() => fs.readFileSync(file, 'utf8'), '');
}

/** Leaves out files that are still being written. */
export function namesIn(folder: string): string[] {
  return unlessMissing(() => fs.readdirSync(folder), []).filter((name) => !name.startsWith('.'));
}

export function modified(file: string): number {
  return fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function stage(file: string, value: object, flush: boolean): string {
  const staged = path.join(path.dirname(file), `.${path.basename(file)}.${process.pid}`);
  fs.writeFileSync(staged, `${JSON.stringify({ version: FORMAT, ...value })}\n`, { mode: 0o600, flush });
  return staged;
}

function unlessMissing<Value>(read: () => Value, otherwise: Value): Value {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR' || codeOf(error) === 'EISDIR') return otherwise;
    throw error;
  }
}
