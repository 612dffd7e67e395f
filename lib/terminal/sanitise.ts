// Text from an agent or a repository is shown, never obeyed.

const OBEYED =
  /[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060\u2066-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;
const NAMES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** The text on one line, with control, invisible and bidirectional characters spelt out. */
export function visible(text: string): string {
  return text.replace(OBEYED, (character) => NAMES[character] ?? spell(character.codePointAt(0) ?? 0));
}

/** The same, keeping line breaks. */
export function visibleLines(text: string): string {
  return text.split('\n').map(visible).join('\n');
}

/** Behind a bar, so that it cannot pass for tori's own lines. */
export function quoted(text: string): string {
  return visibleLines(text).replace(/^/gm, '│ ');
}

function spell(code: number): string {
  return code < 0x100 ? `\\x${code.toString(16).padStart(2, '0')}` : `\\u{${code.toString(16)}}`;
}
