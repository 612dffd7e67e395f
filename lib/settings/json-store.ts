import { type GenericSchema, safeParse } from 'valibot';
import { ToriError } from '../errors.ts';
import { Damage, damageOf, place } from './damage.ts';
import { type Fields, isFields, type KeyPath, parseData, parseDocument } from './parse.ts';
import { type Content, readCached } from './read-file.ts';

/** One of tori's JSON files: an object with a `version`, beside the keys of `T` and any that tori does not know. */
export interface Store<T extends object> {
  /** A function, because the home folder is not known at import. */
  file(): string;
  version: number;
  /** Only checks: defaults and transforms in it have no effect. Unknown keys are kept at every depth. */
  schema: GenericSchema<unknown, T>;
  /** The content of a new store. It also supplies the top-level keys that a file lacks. */
  empty: T;
}

export interface Stored<T> {
  /** Shared between callers, so not to be changed. Empty when the file is missing or damaged. */
  data: T;
  /** What is wrong, naming the file and the line. */
  damaged?: string;
}

const cache = new WeakMap<Content, Stored<object>>();

/** Never throws, and costs one `stat` while the file stays the same. */
export function readStore<T extends object>(store: Store<T>): Stored<T> {
  const content = readCached(store.file());
  if (!cache.has(content)) cache.set(content, interpret(store, content));
  return cache.get(content) as Stored<T>;
}

/** Lets `change` alter the data in place, under a lock, and saves it. Throws, writing nothing, if the file is damaged. */
export async function updateStore<T extends object, R>(store: Store<T>, change: (data: T) => R): Promise<R> {
  const { rewriteFile } = await import('./rewrite-file.ts');
  let result: R | undefined;
  await rewriteFile(store.file(), (text) => {
    const data = decode(store, text);
    result = change(data);
    return `${JSON.stringify(data, undefined, 2)}\n`;
  });
  return result as R;
}

function interpret<T extends object>(store: Store<T>, { text, damaged }: Content): Stored<T> {
  try {
    return { data: decode(store, text), ...(damaged && { damaged }) };
  } catch (error) {
    return {
      data: decode(store, undefined),
      damaged: error instanceof ToriError ? error.message : damageOf(store.file(), error),
    };
  }
}

function decode<T extends object>(store: Store<T>, text: string | undefined): T {
  const file = store.file();
  const fresh = { version: store.version, ...structuredClone(store.empty) };
  if (text === undefined) return fresh;
  const lineOf = (path: KeyPath): number => parseDocument(file, text).lineOf(path);
  const value = parseData(file, text);
  if (value === undefined) return fresh;
  if (!isFields(value)) throw new Damage(file, 'must hold a JSON object', 1);
  const data: Fields = { ...fresh, ...value };
  if (typeof data.version === 'number' && data.version > store.version) {
    throw new ToriError(
      `${place(file, lineOf(['version']))}: is in format ${data.version}, and this tori reads format ${store.version}. Update tori.`,
    );
  }
  if (data.version !== store.version) throw new Damage(file, `"version" must be ${store.version}`, lineOf(['version']));
  const [issue] = safeParse(store.schema, data, { abortEarly: true }).issues ?? [];
  if (!issue) return data as T;
  const path = (issue.path ?? []).map(({ key }) => key as string | number);
  throw new Damage(file, `${path.join('.')} is not as tori writes it (${issue.message})`, lineOf(path));
}
