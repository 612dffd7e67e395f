import { damageOf, place } from './damage.ts';
import { type Document, type Fields, isFields, type KeyPath, parseDocument } from './parse.ts';
import type { Content } from './read-file.ts';

const MAX_PROBLEMS = 20;

/** A settings file's top-level object, and what its reader finds wrong in it. Each message names a file and line. */
export class Notes {
  readonly problems: string[] = [];
  readonly fields: Fields = {};
  damaged?: string;
  private readonly document?: Document;

  constructor(
    readonly file: string,
    { text, damaged }: Content,
  ) {
    this.damaged = damaged;
    try {
      if (text !== undefined) this.document = parseDocument(file, text);
    } catch (error) {
      this.damaged = damageOf(file, error);
    }
    const value = this.document?.value ?? {};
    if (isFields(value)) this.fields = value;
    else this.fail([], `The file must hold keys and values, not ${describe(value)}.`);
  }

  at(path: KeyPath, message: string): string {
    return `${place(this.file, this.document?.lineOf(path))}: ${message.trim()}`;
  }

  warn(path: KeyPath, message: string): void {
    if (this.problems.length < MAX_PROBLEMS) this.problems.push(this.at(path, message));
  }

  fail(path: KeyPath, message: string): void {
    this.damaged ??= this.at(path, message);
  }
}

/** A value, briefly, for a message. */
export function describe(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (isFields(value)) return 'a section';
  if (value === null || value === undefined) return 'nothing';
  const text = typeof value === 'string' ? `"${value}"` : String(value);
  return text.length > 60 ? `${text.slice(0, 58)}…"` : text;
}

/** `projects["/a b"].run` */
export function keyName(path: KeyPath): string {
  const parts = path.map((key) => (/^[a-z_][\w-]{0,59}$/i.test(String(key)) ? `.${key}` : `[${describe(key)}]`));
  return parts.join('').replace(/^\./, '');
}
