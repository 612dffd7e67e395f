import { unescape } from 'node:querystring';

const ENCODINGS: { run: RegExp; decode(run: string): string }[] = [
  {
    run: /(?<![^\s\0"'&])[^\s\0"'&%+]*[%+][^\s\0"'&]*/g,
    decode: (run) => `${unescape(run)}\n${unescape(run.replaceAll('+', ' '))}\n${fromBase64(unescape(run))}`,
  },
  // The base64 program breaks its output into lines of 64 or 76.
  { run: /(?:[\w+/-]{64,}\r?\n)+[\w+/-]*=*|[\w+/-]{11,}=*/g, decode: fromBase64 },
  { run: /[\da-f]{16,}/gi, decode: (run) => [run, run.slice(1)].map((hex) => Buffer.from(hex, 'hex')).join('\n') },
];

/** Offers each stretch that may be URL-encoded, base64 or hex to `replace`, with what it decodes to. */
export function replaceEncoded(text: string, replace: (run: string, decoded: string) => string): string {
  return ENCODINGS.reduce((rest, { run, decode }) => rest.replace(run, (found) => replace(found, decode(found))), text);
}

/** The encoded part may start anywhere in the run, as in a URL's path, so each alignment is tried. */
function fromBase64(run: string): string {
  const letters = run.replace(/[^\w+/-]/g, '');
  return [0, 1, 2, 3].map((skip) => Buffer.from(letters.slice(skip), 'base64').toString()).join('\n');
}
