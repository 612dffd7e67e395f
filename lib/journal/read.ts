import fs from 'node:fs';
import { is } from 'valibot';
import { messageOf, ToriError } from '../errors.ts';
import type { SessionInfo } from './list.ts';
import { JOURNAL_VERSION, type JournalRecord, RECORDS, type SessionRecord } from './records.ts';
import { tildify } from '../paths.ts';
import { parseObject } from '../stored/files.ts';
import { relocator } from '../stored/places.ts';
import { DAMAGED } from './taint.ts';

/** Room for a first line whose paths are all of the greatest length. */
const HEADER_BYTES = 32_768;

/** Every record, the header first. A torn or damaged line reads as a taint, which is what it may have been. */
export function readJournal(session: SessionInfo): JournalRecord[] {
  return parseLines(readBytes(session, 0, Infinity).toString(), readHeader(session));
}

/** Gives a function that returns the records written since it was last called, starting at byte `from`. */
export function followJournal(session: SessionInfo, from: number = 0): () => JournalRecord[] {
  const header = readHeader(session);
  let offset = from;
  return () => {
    const bytes = readBytes(session, offset, Infinity);
    const end = bytes.lastIndexOf('\n') + 1;
    offset += end;
    return parseLines(bytes.toString('utf8', 0, end), header);
  };
}

/** The first line alone. */
export function readHeader(session: SessionInfo): SessionRecord {
  const { id, file } = session;
  const bytes = readBytes(session, 0, HEADER_BYTES);
  const line = bytes.toString('utf8', 0, bytes.indexOf('\n') + 1);
  const first = parseObject(line);
  if (typeof first.version === 'number' && first.version > JOURNAL_VERSION) {
    throw new ToriError(
      `Session ${id} was recorded by a newer tori (format ${first.version}; this one reads ${JOURNAL_VERSION}). Update tori to open it.`,
    );
  }
  if (first.type === 'session' && is(RECORDS.session, first))
    return { ...JSON.parse(relocator(first.births)(line)), id, births: first.births };
  throw new ToriError(`The journal of session ${id} has lost its first line. Remove ${tildify(file)} to forget it.`);
}

function parseLines(text: string, header: SessionRecord): JournalRecord[] {
  const records: JournalRecord[] = [];
  for (const line of relocator(header.births)(text).split('\n')) {
    if (!line) continue;
    const record = parseObject(line);
    const { type } = record;
    if (typeof type === 'string' && !Object.hasOwn(RECORDS, type)) continue;
    if (typeof type === 'string' && is(RECORDS[type as JournalRecord['type']], record))
      records.push(type === 'session' ? header : (record as JournalRecord));
    else records.push({ type: 'taint', at: (records.at(-1) ?? header).at, id: '', source: DAMAGED });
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
