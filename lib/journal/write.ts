// Writes a session's journal. Reading is in read.ts, and finding one in list.ts.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { messageOf, ToriError } from '../errors.ts';
import { tildify } from '../paths.ts';
import { makeFolder } from '../stored/files.ts';
import { birthsOf } from '../stored/places.ts';
import { journalFile, type SessionInfo } from './list.ts';
import { readHeader } from './read.ts';
import { JOURNAL_VERSION, type JournalRecord, type SessionRecord } from './records.ts';
import { copyTaint, taintFile } from './taint.ts';

export interface Journal {
  id: string;
  header: SessionRecord;
  /** One synchronous write, so the record outlives the process. Throws when it cannot be stored. */
  append(record: JournalRecord): void;
  close(): void;
}

export type JournalHeader = Omit<SessionRecord, 'type' | 'at' | 'version' | 'id'>;

export function createJournal(header: JournalHeader, id: string = randomBytes(5).toString('hex')): Journal {
  return startJournal(journalFile(header.projectId, id), { ...header, id, at: Date.now() });
}

/** A journal in a file of the caller's choosing, which must not exist yet. */
export function startJournal(file: string, header: Omit<SessionRecord, 'type' | 'version'>): Journal {
  const births = orExplain(file, () => birthsOf([header.project, header.projectMain, header.projectId]));
  const journal = openJournal({ type: 'session', version: JOURNAL_VERSION, ...header, births }, file, 'ax+');
  journal.append(journal.header);
  return journal;
}

export function reopenJournal(session: SessionInfo): Journal {
  return openJournal(readHeader(session), session.file, 'a+');
}

function openJournal(header: SessionRecord, file: string, flags: string): Journal {
  let descriptor: number | undefined = orExplain(file, () => {
    makeFolder(path.dirname(file));
    return fs.openSync(file, flags, 0o600);
  });
  let torn = endsMidLine(descriptor);
  /** A taint that could not be stored goes before whatever can be. */
  let owed: JournalRecord | undefined;
  const write = (record: JournalRecord): void => {
    if (descriptor === undefined) throw new Error('the session has ended');
    const line = `${torn ? '\n' : ''}${JSON.stringify(record)}\n`;
    // A write that fails may have stored part of the line.
    torn = true;
    fs.appendFileSync(descriptor, line);
    torn = false;
    if (record.type === 'taint') copyTaint(header.id, record.source);
    if (record.type === 'untaint') fs.rmSync(taintFile(header.id), { force: true });
  };
  return {
    id: header.id,
    header,
    append: (record) =>
      orExplain(file, () => {
        if (record.type === 'taint') owed = record;
        if (owed) write(owed);
        owed = undefined;
        if (record.type !== 'taint') write(record);
      }),
    close() {
      if (descriptor !== undefined) fs.closeSync(descriptor);
      descriptor = undefined;
    },
  };
}

function endsMidLine(descriptor: number): boolean {
  const { size } = fs.fstatSync(descriptor);
  const last = Buffer.from('\n');
  if (size > 0) fs.readSync(descriptor, last, 0, 1, size - 1);
  return last.toString() !== '\n';
}

function orExplain<Result>(file: string, write: () => Result): Result {
  try {
    return write();
  } catch (error) {
    throw new ToriError(
      `Cannot write the session's journal ${tildify(file)} (${messageOf(error)}). Free some disk space or make that folder writable.`,
    );
  }
}
