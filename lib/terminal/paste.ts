import { toBytes } from './bytes.ts';

export const PASTE_START = '\x1b[200~';
export const PASTE_END = '\x1b[201~';

/** The bytes that put text in a program's input without submitting it. No control character survives to act as a key. */
export function pasteBytes(text: string, bracketed: boolean): string {
  const lines = text.replace(/\r\n?|[\x85\u2028\u2029]/g, '\n').replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f]/g, '');
  const safe = bracketed ? PASTE_START + lines + PASTE_END : lines.replace(/[\n\t]+/g, ' ');
  return lines && toBytes(safe);
}

export function withoutPasteMarks(bytes: string): string {
  return bytes.replace(PASTE_START, '').replace(PASTE_END, '');
}
