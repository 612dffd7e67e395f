// Credentials that can be told by their shape or place. NUL counts as a space, so that a list of words can be passed joined.
import { isSecretName } from './names.ts';

export const REDACTED = '[redacted]';

const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[^\0]*?(-----END [A-Z ]{0,50}-----|(?=\0)|$)/g;
const TOKEN = new RegExp(
  `(?<![\\w-])(${[
    /(gh[pousr]|github_pat|npm|hf|gsk|dop_v1|shpat|whsec|lin_api|sbp|[sr]k_(live|test))_(?=[a-z_]{0,40}[A-Z\d])\w{16,}/,
    /(sk|xai|glpat|pypi|xox[abeprs]|xapp)-(?=[a-z_-]{0,40}[A-Z\d])[\w-]{18,}/,
    /tori_[\da-f]{32}/,
    /(AKIA|ASIA)[A-Z\d]{16}\b/,
    /(AIza|ya29\.)[\w-]{30,}/,
    /(eyJ|SG\.)[\w-]{8,}\.[\w-]{8,}(\.[\w-]+)?/,
  ]
    .map(({ source }) => source)
    .join('|')})`,
  'g',
);

/** In each, the first group is kept and the rest of the match is the credential. */
const PLACES = [
  /(:\/\/[^\s\0/:@]{0,200}:)(?!\$)[^\s\0/]{1,500}(?=@)/g,
  /(:\/\/)(?!\$)[\w-]{20,500}(?=@)/g,
  /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]+/g,
  /(authorization["']?: {0,3}["']?(?:bearer|basic|token) {1,3})(?!\$)[^\s\0"']+/gi,
  /(\bbearer )(?=[a-z]{0,40}\d)[\w.~+/=-]{8,}/gi,
  /(\bcookie: {0,3})(?=[\w.-]{1,80}=[^$])[^\n\0"']+/gi,
  /(\bcurl\b[^\n|;&]{0,300}?[ \0](?:-u|--user|--proxy-user)[ \0=]?["']?[^\s\0:"']{0,100}:)(?!\$)[^\s\0"']+/g,
  /(\b(?:mysql\w{0,8}|mariadb)\b[^\n|;&]{0,300}?[ \0]-p["']?)(?!\$)[^\s\0"']+/g,
  /(\b(?:sshpass|(?:docker|podman|az)[ \0]login)\b[^\n|;&]{0,300}?(?<=[ \0])-p[ \0]?["']?)(?!\$)[^\s\0"']+/g,
];

const NAME = /(?<![\w.-])([\w.-]{3,80})(\\?["']? ?[=:] {0,3}|[ \0])/g;
const VALUE = /(\\?")[^"\n\0]*?(?=\\?")|(')[^'\n\0]*(?=')|[^\s\0"'`&;|,)}\\]+/y;

/** Removes what is shaped like a token, or stands where a credential does in a URL, header, flag or assignment. */
export function redactShapes(text: string): string {
  const placed = PLACES.reduce(
    (rest, place) => rest.replace(place, `$1${REDACTED}`),
    text.replace(PRIVATE_KEY, REDACTED),
  );
  return redactTokens(redactNamed(placed)).replace(/[\w+-]{32,}/g, (run) => (isScrambled(run) ? REDACTED : run));
}

export function redactTokens(text: string): string {
  return text.replace(TOKEN, REDACTED);
}

export function hasTokenShape(text: string): boolean {
  return text.search(TOKEN) >= 0;
}

function redactNamed(text: string): string {
  let result = '';
  let done = 0;
  for (const { 0: whole, 1: name = '', 2: joint = '', index } of text.matchAll(NAME)) {
    const spaced = /^[ \0]$/.test(joint);
    if (index < done || (spaced && !/^--(?!no-)|_|^password$/i.test(name)) || !isSecretName(name)) continue;
    const start = (VALUE.lastIndex = index + whole.length);
    const match = VALUE.exec(text);
    if (!match) continue;
    const quote = match[1] ?? match[2] ?? '';
    const value = match[0].slice(quote.length);
    // Prose and code also put words after "token:", so there a value must look like more than a word.
    const certain = joint === '=' || (spaced ? name.startsWith('--') : quote !== '');
    if (/^($|[$=<>-]|\[redacted|(true|false|bearer|basic|token)$)/i.test(value)) continue;
    if (!certain && !/^(?=.*\d).{6}|^[^.(/]{20}/.test(value)) continue;
    result += text.slice(done, start) + quote + REDACTED;
    done = start + match[0].length;
  }
  return result + text.slice(done);
}

/** Random letters of both cases and digits: not a hash in hex, and not a long name. */
function isScrambled(run: string): boolean {
  const count = (pattern: RegExp): number => run.match(pattern)?.length ?? 0;
  return count(/\d+/g) >= 2 && count(/[A-Z]+/g) >= 4 && count(/[a-z]+/g) >= 4 && count(/[a-z]{3,}/g) < run.length / 10;
}
