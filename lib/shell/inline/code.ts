// Enough of Python, JavaScript, Ruby, Perl and PHP to read plain calls: strings, brackets, commas and assignments.
import { concat, literal, unknown, type Value } from '../value.ts';

const TOKEN =
  /"""([^]*?)"""|'''([^]*?)'''|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|`((?:\\.|[^`\\])*)`|(?<=^|\s)(?:#|\/\/) [^\n]*/g;
const HOME = /^((\w+\.)*(homedir|home)(\(\))?|require\(§\d+\)\.homedir\(\)|process\.env\.HOME|\$ENV\{HOME\})$/;
const TEMP = /^(\w+\.)*(mkdtemp|mkdtempSync|mktmpdir|tmpdir|gettempdir)\b/;
const JOINS = /(join|resolve|Path|PurePath)$/;
const KEEPS =
  /(expanduser|expandvars|expand_path|abspath|realpath|normalize|shlex\.split|str|String|Pathname(\.new)?)$/;
const LONGEST_CALL = 2000;

/** Inline code with each string replaced by `§` and its number. */
export class Code {
  readonly skeleton: string;
  readonly strings: { value: Value; inBackticks: boolean }[] = [];
  private readonly assignments = new Map<string, string | undefined>();

  constructor(
    source: string,
    private readonly places: { home: string; temp: string },
  ) {
    this.skeleton = source.replaceAll('§', '').replace(TOKEN, (_, ...groups: unknown[]) => {
      const index = groups.slice(0, 5).findIndex((group) => group !== undefined);
      if (index < 0) return '';
      const text = String(groups[index]).replace(/\\(.)/g, (__, letter: string) => (letter === 'n' ? '\n' : letter));
      return `§${this.strings.push({ value: this.stringValue(text), inBackticks: index === 4 }) - 1}`;
    });
    for (const [, name = '', value = ''] of this.skeleton.matchAll(
      /(?<![\w.$])(\$?\w{1,40}) ?= ?(?![=>~])([^;\n]{1,300})/g,
    )) {
      this.assignments.set(name, this.assignments.has(name) ? undefined : value);
    }
    for (const { 0: start, 1: name = '', index } of this.skeleton.matchAll(
      /\bfor (\w{1,40}) in (?=[^\n:]{0,200}\b[ir]?glob\()/g,
    )) {
      const [pattern] = splitList(this.skeleton.slice(index + start.length, index + LONGEST_CALL), ':');
      this.assignments.set(name, this.assignments.has(name) ? undefined : pattern);
    }
  }

  /** The arguments that start at an offset, with or without brackets around them. */
  argumentsAt(offset: number): string[] {
    return splitList(this.skeleton.slice(offset, offset + LONGEST_CALL).replace(/^\s*\(?/, ''), ',');
  }

  /** The expression before a `.method`. */
  receiverAt(offset: number): string {
    let start = offset;
    for (let depth = 0; start > Math.max(0, offset - LONGEST_CALL); start--) {
      const character = this.skeleton.charAt(start - 1);
      if (character === ')') depth++;
      else if (character === '(' ? depth-- === 0 : depth === 0 && !/[\w.§$]/.test(character)) break;
    }
    return this.skeleton.slice(start, offset);
  }

  /** The text that an expression gives, as far as it is plain. */
  evaluate(expression: string, depth = 0): Value {
    const text = expression.trim().replace(/^\w+=(?!=)|^glob |\.split\((§\d+)?\)$/g, '');
    if (depth > 5) return unknown();
    const evaluateAll = (parts: string[]): Value[] => parts.slice(0, 8).map((part) => this.evaluate(part, depth + 1));
    for (const [operator, glue] of [
      ['+', ''],
      ['/', '/'],
    ] as const) {
      const parts = splitList(text, operator);
      if (parts.length > 1) return concat(evaluateAll(parts), glue);
    }
    const string = /^[rbf]?§(\d+)$/.exec(text)?.[1];
    if (string) return this.strings[Number(string)]?.value ?? unknown();
    const key = /^(?:os\.environ(?:\.get)?|(?:os\.)?getenv|ENV|process\.env)[[(]§(\d+)[\])]$/.exec(text)?.[1];
    if (HOME.test(text) || (key && this.strings[Number(key)]?.value.text === 'HOME')) return literal(this.places.home);
    if (TEMP.test(text)) return literal(`${this.places.temp}/scratch`);
    const [, folder = 'glob', pattern] = /^(?:(.*)\.)?[ir]?glob\((.*)\)$/s.exec(text) ?? [];
    if (pattern !== undefined) {
      const parts = [...(folder === 'glob' ? [] : [folder]), ...splitList(pattern, ',').slice(0, 1)];
      return { ...concat(evaluateAll(parts), '/'), glob: true };
    }
    const [, callee = '', inside] = /^((?:require\(§\d+\))?[\w.]*)\((.*)\)$/s.exec(text) ?? [];
    if (inside !== undefined && (JOINS.test(callee) || KEEPS.test(callee) || !callee)) {
      return concat(evaluateAll(splitList(inside, ',')), '/');
    }
    const assigned = this.assignments.get(text);
    return assigned ? this.evaluate(assigned, depth + 1) : unknown();
  }

  private stringValue(written: string): Value {
    const text = written.replace(
      /^(~|\$HOME|\$ENV\{HOME\}|[$#]\{(?:os\.homedir\(\)|process\.env\.HOME|Dir\.home)\})(?=\/|$)/,
      () => this.places.home,
    );
    const gap = text.search(/[$#]?\{[\w.]|%s/);
    return gap < 0 ? literal(text) : { text, gap };
  }
}

/** Cuts at a separator outside brackets, and stops where the enclosing bracket or the statement ends. */
export function splitList(text: string, separator: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    if ('([{'.includes(character)) depth++;
    if ((')]}'.includes(character) && depth-- === 0) || (depth === 0 && character === ';')) break;
    if (depth === 0 && character === '\n' && parts.at(-1)?.trim()) break;
    if (depth === 0 && character === separator) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}
