// Git's config syntax. tori reads it itself because a git process for each file is slow, and hangs on a FIFO.

/** `key` is as `git config --list` prints it. A key without `=` has no value, which git reads as true. */
export interface Setting {
  key: string;
  value: string | undefined;
}

const BLANK = /(?:[ \t\r\n]|[#;][^\n]*)+/y;
const HEADER = /\[([a-z\d.-]*)(?:[ \t\r]+"((?:[^"\\\n]|\\[^\n])*)")?\]/iy;
const NAME = /([a-z][a-z\d-]*)[ \t]*(=|\n)/iy;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', b: '\b', '\\': '\\', '"': '"', '\n': '' };

/** The settings in a file's text, or undefined where git would refuse it too. */
export function parseConfig(source: string): Setting[] | undefined {
  const text = `${source.replace(/^\ufeff/, '').replaceAll('\r\n', '\n')}\n`;
  const settings: Setting[] = [];
  let section = '';
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at = pattern.lastIndex;
    return match;
  };
  for (take(BLANK); at < text.length; take(BLANK)) {
    const header = take(HEADER);
    if (header) {
      const [, name = '', subsection] = header;
      section = `${name.toLowerCase()}.${subsection === undefined ? '' : `${subsection.replace(/\\(.)/gs, '$1')}.`}`;
      continue;
    }
    const [, name, separator] = take(NAME) ?? [];
    if (!name) return undefined;
    let value: string | undefined;
    if (separator === '=') {
      const read = readValue(text, at);
      if (!read) return undefined;
      [value, at] = read;
    }
    settings.push({ key: section + name.toLowerCase(), value });
  }
  return settings;
}

export function formatConfig(settings: Setting[]): string {
  const quote = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  return settings
    .map(({ key, value }) => {
      const [first, last] = [key.indexOf('.'), key.lastIndexOf('.')];
      const subsection = first === last ? '' : ` ${quote(key.slice(first + 1, last))}`;
      return `[${key.slice(0, first)}${subsection}]\n\t${key.slice(last + 1)}${value === undefined ? '' : ` = ${quote(value)}`}\n`;
    })
    .join('');
}

/** The same settings as a value for GIT_CONFIG_PARAMETERS, which is how git passes `-c` on to its children. */
export function formatParameters(settings: Setting[]): string {
  const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
  return settings.map(({ key, value }) => `${quote(key)}=${value === undefined ? '' : quote(value)}`).join(' ');
}

function readValue(text: string, start: number): [value: string, end: number] | undefined {
  let [value, spaces, quoted] = ['', '', false];
  for (let at = start; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '\n') return quoted ? undefined : [value, at];
    if (!quoted && '#;'.includes(character)) return [value, at];
    if (!quoted && ' \t\r'.includes(character)) {
      if (value) spaces += character;
      continue;
    }
    const literal = character === '\\' ? ESCAPES[text.charAt(++at)] : character === '"' ? '' : character;
    if (literal === undefined) return undefined;
    if (character === '"') quoted = !quoted;
    value += spaces + literal;
    spaces = '';
  }
  return quoted ? undefined : [value, text.length];
}
