import fs from 'node:fs';

const start = Buffer.alloc(512);

/** Whether it is a regular file that starts with text, as no database does. */
export function isTextFile(file: string): boolean {
  let descriptor: number | undefined;
  try {
    if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isFile()) return false;
    descriptor = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    return !start.subarray(0, fs.readSync(descriptor, start)).includes(0);
  } catch {
    return false;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
