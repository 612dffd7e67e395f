// Finds the values worth matching in a secret file or a variable.
import { unescape } from 'node:querystring';
import { SHORTEST } from './finder.ts';
import { isSecretName } from './names.ts';
import { hasTokenShape } from './shapes.ts';

export interface Entry {
  /** The variable or field that holds it, or empty. */
  name: string;
  value: string;
}

const LONGEST = 4096;
const COMMON =
  /^([a-z]{1,11}|[\d.:]{1,15}|(.)\2+|(password|secret|admin|test|qwerty)[-_]?(key|token|secret|password)?[\d!]{0,4}|(your[-_ ]|change[-_ ]?(me|this)|replace[-_ ]?me|placeholder|localhost|<|\$[{(]).*)$/i;
const PATH = /^(~|\.{1,2}|\/[a-z]+|\/Users)\//;
const PAIR = /(?<![\w.-])([\w.-]{1,80})["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\]|\\.){0,8192})"|'([^'\n]*)'|([^\s{[].*))/g;

/** Reads dotenv, INI, YAML, TOML, JSON, netrc and PEM alike: all that matters is which text follows which name. */
export function entriesInFile(file: string, text: string): Entry[] {
  const keys = [...text.replaceAll('\\n', '\n').matchAll(/PRIVATE KEY-----([^]*?)(-----END|$)/g)]
    .flatMap(([, body = '']) => body.match(/[A-Za-z\d+/]{40,}/g) ?? [])
    // Every OpenSSH key starts with the same line.
    .filter((line) => !line.startsWith('b3BlbnNzaC1rZXktdjE'))
    .map((line) => ({ name: 'private key', value: line.slice(0, LONGEST) }));
  if (/^\s*-----BEGIN/.test(text) || /\.pem$/i.test(file)) return keys;

  const pairs = [...text.matchAll(PAIR)].flatMap(([, name = '', double, single, bare = '']) =>
    entriesOf(name, double ?? single ?? bare.replace(/\s#.*/, '').trim(), true),
  );
  const passwords = [
    ...text.matchAll(/\bpassword[ \t]+([^\s=]\S*)/g),
    ...text.matchAll(/:\/\/[^\s/:@]*:([^\s/]+)@/g),
    ...(file.endsWith('.pgpass') ? text.matchAll(/^(?:[^:\n]*:){4}(.+)/gm) : []),
    ...text.trim().matchAll(/^([^\s=:#]+=*)$/g),
  ].flatMap(([, value = '']) => entriesOf('password', value, true));
  return [...pairs, ...keys, ...passwords];
}

export function entriesInEnvironment(env: Readonly<Record<string, string | undefined>>): Entry[] {
  return Object.entries(env).flatMap(([name, value = '']) => entriesOf(name, value, false));
}

/** In a secret file a random-looking value counts under any name. Elsewhere the name or a token's prefix must say so. */
function entriesOf(name: string, value: string, inSecretFile: boolean): Entry[] {
  if (value.length > LONGEST || value.includes('-----BEGIN')) return [];
  const url = /^[\w+:]*\/\/(?:[^\s/:@]*:([^\s/]+)@)?(.*)/.exec(value);
  let values: string[] = [];
  if (url) {
    const [, password = '', rest = ''] = url;
    const parts = inSecretFile ? rest.replace(/^[^/@]*(?=\/|$)/, '').split(/[/?&=@]/) : [];
    values = [password, unescape(password), ...parts.filter((part) => part.length >= 20 && looksRandom(part))];
  } else if (
    isSecretName(name) ||
    hasTokenShape(value) ||
    (inSecretFile && !/public/i.test(name) && looksRandom(value))
  ) {
    values = PATH.test(value) ? [] : [value];
  }
  return [...new Set(values)].filter(isTelling).map((text) => ({ name, value: text }));
}

function isTelling(value: string): boolean {
  return value.length >= SHORTEST && (!COMMON.test(value) || /^[a-z]*([a-z][A-Z]+){3}/.test(value));
}

function looksRandom(value: string): boolean {
  const pieces = value.match(/[a-z]+|[A-Z][a-z]+|[A-Z]+|\d+/g) ?? [];
  const mixed = value.split(/[^A-Za-z\d]/).some((run) => run.length >= 8 && /\d[A-Za-z]+\d|[a-z][A-Z]{2}/.test(run));
  return value.length >= 12 && !/\s|\.[a-z]{2,4}(:\d+)?$/.test(value) && mixed && pieces.length >= 4;
}
