// A plain GraphQL mutation: one field, whose one argument is `input`.
import { ToriError } from '../../errors.ts';
import type { Fields } from './fields.ts';

const TOKEN = /#.*|"""[^]*?"""|"(?:[^"\\\n]|\\.)*"|\$?-?\w+|[^\s,]/g;
const DEEPEST = 8;

export function parseMutation(query: string, variables: Fields): { name: string; input: unknown } {
  const tokens = (query.match(TOKEN) ?? []).filter((token) => !token.startsWith('#')).reverse();
  const next = (): string => tokens.pop() ?? notPlain();
  const skip = (token: string): boolean => tokens.at(-1) === token && !!tokens.pop();
  const expect = (...wanted: string[]): void => wanted.forEach((token) => skip(token) || notPlain());

  const value = (depth: number): unknown => {
    const token = depth > DEEPEST ? notPlain() : next();
    if (token === '[') {
      const items = [];
      while (!skip(']')) items.push(value(depth + 1));
      return items;
    }
    if (token === '{') {
      const entries = [];
      while (!skip('}')) entries.push([next(), (expect(':'), value(depth + 1))]);
      return Object.fromEntries(entries);
    }
    if (token.startsWith('$')) return Object.hasOwn(variables, token.slice(1)) ? variables[token.slice(1)] : undefined;
    if (token.startsWith('"""')) return blockText(token.slice(3, -3));
    if (/^[A-Z_]+$/.test(token)) return token;
    try {
      return JSON.parse(token);
    } catch {
      return notPlain();
    }
  };

  expect('mutation');
  // A variable's default and a directive would change what is sent.
  for (let token = next(); token !== '{'; token = next()) if (token === '=' || token === '@') notPlain();
  const first = next();
  const name = skip(':') ? next() : first;
  expect('(', 'input', ':');
  const input = value(0);
  expect(')', '{');
  for (let open = 1; open > 0;) {
    const token = next();
    open += Number(token === '{') - Number(token === '}');
  }
  expect('}');
  return tokens.length === 0 ? { name, input } : notPlain();
}

function blockText(raw: string): string {
  if (raw.endsWith('\\')) notPlain();
  const [first = '', ...rest] = raw.split(/\r?\n/);
  const indent = rest.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  const lines = [first, ...rest.map((line) => line.slice(indent))];
  const hasText = (line: string): boolean => line.trim() !== '';
  return lines.slice(lines.findIndex(hasText), lines.findLastIndex(hasText) + 1).join('\n');
}

function notPlain(): never {
  throw new ToriError(
    'Its query is not one plain mutation. Use gh pr create, gh pr review or gh pr merge, or the REST API.',
  );
}
