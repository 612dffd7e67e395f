// A file's name need not be UTF-8, so snapshots hold paths as "raw" strings of one character a byte.

const BEYOND_ASCII = /[^\0-\x7f]/;

export function toRaw(text: string): string {
  return BEYOND_ASCII.test(text) ? Buffer.from(text).toString('latin1') : text;
}

/** For people and for the journal. Bytes that are not UTF-8 are lost. */
export function toText(raw: string): string {
  return onDisk(raw).toString();
}

/** The form that `node:fs` takes. */
export function onDisk(raw: string): string | Buffer {
  return BEYOND_ASCII.test(raw) ? Buffer.from(raw, 'latin1') : raw;
}
