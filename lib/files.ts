// Looking at files that a stranger made: nothing here throws, blocks on a FIFO or reads without limit.
import fs from 'node:fs';
import { attempt, codeOf } from './errors.ts';

const MEGABYTE = 1024 * 1024;

/** A file's bytes, or what is wrong with it. Neither, when nothing is there. */
export interface Contents {
  bytes?: Buffer;
  problem?: string;
}

export function readRegular(file: string, megabytes: number = 1): Contents {
  let descriptor: number | undefined;
  try {
    // Opening a device can act on it, so the kind is checked both before and after.
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (!stats) return {};
    if (stats.isFile()) descriptor = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    // The size too is that of what was opened, since the file may have been replaced in between.
    const opened = descriptor === undefined ? stats : fs.fstatSync(descriptor);
    if (descriptor === undefined || !opened.isFile()) return { problem: 'is not a regular file' };
    if (opened.size > megabytes * MEGABYTE) return { problem: `is larger than ${megabytes} MB` };
    const bytes = Buffer.allocUnsafe(opened.size);
    return { bytes: bytes.subarray(0, fs.readSync(descriptor, bytes)) };
  } catch (error) {
    return codeOf(error) === 'ENOTDIR' ? {} : { problem: `cannot be read (${codeOf(error)})` };
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

export function textOf(file: string): string | undefined {
  return readRegular(file).bytes?.toString();
}

export function statOf(file: string, { follow = true } = {}): fs.BigIntStats | undefined {
  return attempt(() => (follow ? fs.statSync : fs.lstatSync)(file, { bigint: true, throwIfNoEntry: false }));
}

export function isProgram(file: string): boolean {
  const stats = statOf(file);
  return stats !== undefined && stats.isFile() && (stats.mode & 0o111n) !== 0n;
}

export function namesIn(folder: string): string[] {
  return attempt(() => fs.readdirSync(folder)) ?? [];
}

/** Text that changes whenever the file does. The change time is in it because, unlike the others, no archive can set it. */
export function stampOf(file: string): string {
  const stats = statOf(file);
  return stats ? `${stats.ino}:${stats.size}:${stats.ctimeNs}` : '';
}

/** Whether the text came from bytes that are not UTF-8. As a path, it then no longer leads to its file. */
export function isGarbled(text: string): boolean {
  return text.includes('\ufffd');
}
