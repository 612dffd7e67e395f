import { PASTE_END, PASTE_START } from './keys.ts';

/** The bytes that put text in a program's input without submitting it. No control character survives to act as a key. */
export function pasteBytes(text: string, bracketed: boolean): string {
  const lines = text.replace(/\r\n?|[\x85\u2028\u2029]/g, '\n').replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f]/g, '');
  const safe = bracketed ? PASTE_START + lines + PASTE_END : lines.replace(/[\n\t]+/g, ' ');
  return lines && toBytes(safe);
}

/** Text as UTF-8, one byte to a character, which is how the relay holds bytes. */
export function toBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

export function fromBytes(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}
