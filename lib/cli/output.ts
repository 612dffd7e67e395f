import { visibleLines } from '../terminal/sanitise.ts';

/** A message for the person, on stderr. Whatever it quotes is shown and never obeyed. */
export function warn(message: string): void {
  process.stderr.write(`tori: ${visibleLines(message)}\n`);
}

/** A result, on stdout. The caller has made any outside text in it `visible`. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(toJson(value, 2));
}

/** JSON that is safe on a terminal: `JSON.stringify` alone leaves C1 and bidirectional controls as they are. */
export function toJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, undefined, indent).replace(
    /[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** `1 file`, `2 files`. */
export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}
