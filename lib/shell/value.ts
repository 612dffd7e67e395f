/** A word, a variable or a command's output, as far as it is known before the line runs. */
export interface Value {
  /** Parts that are not known stay as written. */
  text: string;
  /** Where the first unknown part starts. */
  gap?: number;
  /** The text is a file name pattern. */
  glob?: boolean;
  /** It stands for paths under the folder before the gap, as `find` prints them: all, some, or some outside `.git`. */
  listed?: 'all' | 'some' | 'work';
  /** Patterns, one of which the base name of each listed path matches. */
  names?: string[];
  /** The words that unknown text is made of, where something is known about each. */
  items?: Value[];
  /** Though unknown, it cannot be an option: a hash, a number, a date. */
  plain?: boolean;
  /** Though unknown, it starts with `/`. */
  rooted?: boolean;
  /** Each of its lines starts with a number and a colon. */
  numbered?: boolean;
  /** It holds a heredoc's body, which is a file's contents and so is never stored. */
  heredoc?: boolean;
  /** It holds text from the network. */
  download?: boolean;
  /** The secret file or variable whose contents it holds. */
  secret?: string;
}

export function literal(text: string): Value {
  return { text };
}

export function unknown(text = '…', ...origins: Value[]): Value {
  return { text, gap: 0, ...originOf(origins) };
}

export function isKnown(value: Value): boolean {
  return value.gap === undefined;
}

/** What a value made from these still holds. */
export function originOf(values: readonly Value[]): Pick<Value, 'heredoc' | 'download' | 'secret'> {
  return {
    heredoc: values.some((value) => value.heredoc),
    download: values.some((value) => value.download),
    secret: values.find((value) => value.secret)?.secret,
  };
}

export function concat(values: readonly Value[], separator = ''): Value {
  if (values.length === 1 && values[0]) return values[0];
  const joined: Value = { text: '', ...originOf(values) };
  for (const [index, value] of values.entries()) {
    if (index > 0) joined.text += separator;
    if (value.gap !== undefined) joined.rooted &&= false;
    if (value.gap !== undefined && joined.gap === undefined) {
      const { listed, plain, rooted } = value;
      Object.assign(joined, { gap: joined.text.length + value.gap, listed, plain, rooted: rooted && !joined.text });
    }
    if (value.gap !== undefined) joined.plain &&= value.plain;
    joined.glob ||= value.glob;
    joined.text += value.text;
  }
  return joined;
}

/** The value from an offset on, such as the part after `--file=`. */
export function slice(value: Value, start: number, end?: number): Value {
  const text = value.text.slice(start, end);
  const reaches = value.gap !== undefined && (end === undefined || value.gap < end);
  return {
    ...value,
    text,
    rooted: value.rooted && start === 0,
    gap: reaches ? Math.max(0, (value.gap ?? 0) - start) : undefined,
  };
}

/** The words of a value, as `xargs`, `read` or an unquoted expansion would cut it. */
export function fields(value: Value, separator: RegExp = /\s+/): Value[] {
  if (value.items) return value.items;
  if (!isKnown(value)) return [value];
  return value.text
    .split(separator)
    .filter(Boolean)
    .map((text) => ({ ...value, text }));
}

export function texts(values: readonly Value[]): string[] {
  return values.map((value) => value.text);
}

/** The words as a step shows them. */
export function shown(values: readonly Value[]): string[] {
  return values.map((value) => (value.heredoc ? '…' : value.text));
}
