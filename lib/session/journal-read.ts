import fs from 'node:fs';
import { messageOf, ToriError } from '../errors.ts';
import { tildify } from '../paths.ts';
import type { SessionInfo } from './journal-list.ts';
import { JOURNAL_VERSION, type JournalRecord, type SessionRecord } from './records.ts';

/** Room for a first line that holds three paths of the greatest length. */
const HEADER_BYTES = 16_384;

/** Every whole record, the header first. A torn or damaged line is left out. */
export function readJournal(session: SessionInfo): JournalRecord[] {
  return followJournal(session)();
}

/** Gives a function that returns the records written since it was last called, starting at byte `from`. */
export function followJournal(session: SessionInfo, from: number = 0): () => JournalRecord[] {
  let offset = from;
  return () => {
    const bytes = readBytes(session, offset, Infinity);
    const end = bytes.lastIndexOf('\n') + 1;
    const records = parseLines(bytes.toString('utf8', 0, end));
    if (offset === 0) checkHeader(session, records[0]);
    offset += end;
    return records;
  };
}

/** Whether a line that cannot be read comes after the last record of this type, or anywhere if there is none. */
export function isDamagedSince(session: SessionInfo, type: JournalRecord['type']): boolean {
  const lines = readBytes(session, 0, Infinity).toString().split('\n');
  const last = lines.findLast((line) => line && (parseLines(line)[0]?.type ?? type) === type);
  return last !== undefined && parseLines(last).length === 0;
}

/** The first line alone. */
export function readHeader(session: SessionInfo): SessionRecord {
  const bytes = readBytes(session, 0, HEADER_BYTES);
  return checkHeader(session, parseLines(bytes.toString('utf8', 0, bytes.indexOf('\n') + 1))[0]);
}

function checkHeader({ id, file }: SessionInfo, first: JournalRecord | undefined): SessionRecord {
  if (first?.type !== 'session') {
    throw new ToriError(`The journal of session ${id} has lost its first line. Remove ${tildify(file)} to forget it.`);
  }
  if (first.version > JOURNAL_VERSION) {
    throw new ToriError(
      `Session ${id} was recorded by a newer tori (format ${first.version}; this one reads ${JOURNAL_VERSION}). Update tori to open it.`,
    );
  }
  return first;
}

function parseLines(text: string): JournalRecord[] {
  const records: JournalRecord[] = [];
  for (const line of text.split('\n')) {
    if (!line) continue;
    try {
      const record = JSON.parse(line);
      if (typeof record.type === 'string') records.push(record);
    } catch {
      // Torn by a crash or a full disk.
    }
  }
  return records;
}

function readBytes({ file }: SessionInfo, offset: number, limit: number): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(file, 'r');
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(limit, fs.fstatSync(descriptor).size - offset)));
    return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, bytes.length, offset));
  } catch (error) {
    throw new ToriError(`Cannot read the journal ${tildify(file)} (${messageOf(error)}).`);
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
