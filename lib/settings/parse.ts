import { messageOf } from '../errors.ts';
import { Damage } from './damage.ts';
import { jsonc, toml, yaml } from './parsers.cjs';

export type KeyPath = (string | number)[];
export type Fields = Record<string, unknown>;

/**
 * The value of a TOML or YAML file, by its name's ending; any other file is read as JSON with comments.
 * Of two equal keys the later wins, as in most programs. Throws an error that names the file and the line.
 */
export function parseData(name: string, text: string): unknown {
  const source = text.replace(/^\ufeff/, '');
  if (/\.toml$/i.test(name)) return parseToml(name, source);
  return isYaml(name) ? parseYaml(name, source, false).value : parseJson(name, source);
}

export interface Document {
  value: unknown;
  /** The line of the deepest part of the path that the file holds. */
  lineOf(path: KeyPath): number;
}

/** One of tori's own JSON or YAML files. A key given twice is an error here, since one of them would be lost. */
export function parseDocument(name: string, text: string): Document {
  const fence = text.search(/^```/m);
  if (fence >= 0) throw new Damage(name, 'has a line of ``` from a Markdown page', lineAt(text, fence));
  // A policy copied from a web page may be spaced with no-break spaces.
  if (isYaml(name)) return parseYaml(name, text.replaceAll('\u00a0', ' '), true);
  const value = parseJson(name, text);
  const objects: Set<string>[] = [];
  const offsets = new Map<string, number>();
  jsonc().visit(text, {
    onObjectBegin: () => void objects.push(new Set()),
    onObjectEnd: () => void objects.pop(),
    onObjectProperty(key, offset, _length, _line, _column, parent) {
      if (objects.at(-1)?.has(key)) throw new Damage(name, `"${key}" is given twice`, lineAt(text, offset));
      objects.at(-1)?.add(key);
      offsets.set(JSON.stringify([...parent(), key]), offset);
    },
  });
  return { value, lineOf: (path) => locate(text, path, (part) => offsets.get(JSON.stringify(part))) };
}

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isYaml(name: string): boolean {
  return /\.ya?ml$/i.test(name);
}

function parseJson(name: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const errors: import('jsonc-parser').ParseError[] = [];
    const tree = jsonc().parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (!errors[0]) return tree && jsonc().getNodeValue(tree);
    const problem = jsonc()
      .printParseErrorCode(errors[0].error)
      .replace(/\B[A-Z]/g, ' $&');
    const { offset } = errors[0];
    const near = text[offset] ? `at ${JSON.stringify(text[offset])}` : 'at the end';
    throw new Damage(name, `not valid JSON (${problem.toLowerCase()} ${near})`, lineAt(text, offset));
  }
}

function parseToml(name: string, text: string): unknown {
  try {
    return toml().parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    throw new Damage(name, messageOf(error).replace(/\n.*/s, ''), (error as { line?: number }).line);
  }
}

function parseYaml(name: string, text: string, strict: boolean): Document {
  const { isMap, isScalar, parseDocument: parse } = yaml();
  const lines = text.replace(/\r(?!\n)/g, '\n');
  const document = parse(lines, { merge: true, prettyErrors: false, uniqueKeys: strict, logLevel: 'error' });
  const [error] = document.errors;
  if (error) {
    const problem = error.code === 'MULTIPLE_DOCS' ? 'a second document starts here' : error.message;
    throw new Damage(name, `not valid YAML (${problem})`, lineAt(text, error.pos[0]));
  }
  const offsetOf = (path: KeyPath): number | undefined => {
    const parent = document.getIn(path.slice(0, -1), true);
    const keys = isMap(parent) ? parent.items.map(({ key }) => key).filter(isScalar) : [];
    return keys.find((key) => String(key.value) === path.at(-1))?.range?.[0];
  };
  try {
    return { value: document.toJS(), lineOf: (path) => locate(text, path, offsetOf) };
  } catch (error) {
    throw new Damage(name, `not valid YAML (${messageOf(error)})`, lineAt(text, text.search(/(?<=^|\s)\*/)));
  }
}

function locate(text: string, path: KeyPath, offsetOf: (path: KeyPath) => number | undefined): number {
  if (path.length === 0) return 1;
  const offset = offsetOf(path);
  return offset === undefined ? locate(text, path.slice(0, -1), offsetOf) : lineAt(text, offset);
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, Math.max(offset, 0)).split(/\r\n?|\n/).length;
}
