// The spellings of a value: plain, URL-encoded, base64 and hex.
import { unescape } from 'node:querystring';

/** Stretches of text that may be URL-encoded, base64 or hex. The base64 program breaks its output into lines. */
export const ENCODED_RUNS: RegExp[] = [
  /(?<![^\s\0"'&])[^\s\0"'&%+]*[%+][^\s\0"'&]*/g,
  /(?:[\w+/-]{60,}\r?\n)+[\w+/-]*=*|[\w+/-]{9,}=*/g,
];

/** What a text holds, as it is or once `unwrapped`, when it has the value in it. */
export function spellingsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  const hex = bytes.toString('hex');
  const base64 = [0, 1, 2].flatMap((before) =>
    // The letters at either end depend on the value's neighbours too.
    (['base64', 'base64url'] as const).map((alphabet) =>
      Buffer.concat([Buffer.alloc(before), bytes])
        .toString(alphabet)
        .slice(Math.ceil((before * 4) / 3), Math.floor(((before + bytes.length) * 4) / 3)),
    ),
  );
  const line = value.replace(/[\r\n]/g, '');
  return [...new Set([...plainSpellingsOf(value), line, line.replaceAll(' ', '+'), hex, hex.toUpperCase(), ...base64])];
}

/** As it is, and as it stands in a JSON string. */
export function plainSpellingsOf(value: string): string[] {
  return [JSON.stringify(value).slice(1, -1), value];
}

/** The text with its percent escapes decoded and its lines joined. */
export function unwrapped(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (escapes) => unescape(escapes)).replace(/[\r\n]/g, '');
}
