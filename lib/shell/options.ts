import { slice, type Value } from './value.ts';

interface Option {
  key: string;
  /** `=` needs a value, and `?` may have one attached. */
  takes: string;
}

/**
 * A program's arguments, read as getopt would: clusters, attached values, `--`, any order and abbreviations.
 * A spec lists options by their spellings, as in `'r|R|recursive t|target-directory= i|in-place?'`.
 */
export class Options {
  readonly operands: Value[] = [];
  /** How many operands came before `--`, when there is one. */
  dashes: number | undefined;
  private readonly given = new Map<string, Value[]>();
  private readonly spec: Map<string, Option>;

  /** With `inOrder`, the first operand ends the options, as it does for a wrapper. */
  constructor(args: readonly Value[], spec: string, inOrder = false) {
    this.spec = compile(spec);
    const rest = args.toReversed();
    for (let arg = rest.pop(); arg; arg = rest.pop()) {
      const { text } = arg;
      if (this.dashes !== undefined || (inOrder && this.operands.length > 0)) this.operands.push(arg);
      else if (text === '--') this.dashes = this.operands.length;
      else if (text.startsWith('--')) this.readLong(arg, rest);
      else if (text.startsWith('-') && text !== '-') this.readCluster(arg, rest);
      else this.operands.push(arg);
    }
  }

  /** Whether any of these was given, and not taken back by a later `--no-…`. */
  has(...names: string[]): boolean {
    return names.some((name) => this.given.has(this.key(name)));
  }

  values(...names: string[]): Value[] {
    return names.flatMap((name) => this.given.get(this.key(name)) ?? []);
  }

  value(name: string): Value | undefined {
    return this.values(name).at(-1);
  }

  private key(name: string): string {
    return this.spec.get(name)?.key ?? name;
  }

  private add(key: string, value: Value | undefined): void {
    const values = this.given.get(key) ?? [];
    if (value) values.push(value);
    this.given.set(key, values);
  }

  private find(name: string): Option | undefined {
    const exact = this.spec.get(name);
    if (!name || (exact && name.length > 1)) return exact;
    for (const [spelling, option] of this.spec) if (spelling.length > 1 && spelling.startsWith(name)) return option;
    return undefined;
  }

  private readLong(arg: Value, rest: Value[]): void {
    const equals = arg.text.indexOf('=');
    const name = arg.text.slice(2, equals < 0 ? undefined : equals);
    const option = this.find(name);
    if (name.startsWith('no-')) this.given.delete(this.find(name.slice(3))?.key ?? '');
    const value = equals < 0 ? (option?.takes === '=' ? rest.pop() : undefined) : slice(arg, equals + 1);
    this.add(option?.key ?? name, value);
  }

  private readCluster(arg: Value, rest: Value[]): void {
    for (let index = 1; index < arg.text.length; index++) {
      const letter = arg.text.charAt(index);
      const { key, takes } = this.spec.get(letter) ?? { key: letter, takes: '' };
      if (takes && index + 1 < arg.text.length) return this.add(key, slice(arg, index + 1));
      this.add(key, takes === '=' ? rest.pop() : undefined);
    }
  }
}

const compiled = new Map<string, Map<string, Option>>();

function compile(spec: string): Map<string, Option> {
  let options = compiled.get(spec);
  if (options) return options;
  options = new Map();
  for (const entry of list(spec)) {
    const takes = /[=?]$/.exec(entry)?.[0] ?? '';
    const spellings = entry.slice(0, entry.length - takes.length).split('|');
    for (const spelling of spellings) options.set(spelling, { key: spellings.join('|'), takes });
  }
  compiled.set(spec, options);
  return options;
}

/** The words of a table's cell. */
export function list(words: string): string[] {
  return words.split(/\s+/).filter(Boolean);
}
