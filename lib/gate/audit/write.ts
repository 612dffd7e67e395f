import fs from 'node:fs';
import { messageOf, ToriError } from '../../errors.ts';
import { tildify } from '../../paths.ts';
import { type Head, readHead, writeHead } from './head.ts';
import { type AuditEntry, auditFile, chain, formatEntry, splitLine } from './line.ts';
import { withAuditLock } from './lock.ts';

const TAIL_BYTES = 65_536;

/** Adds one line to the log that all sessions share. The caller has redacted it. */
export async function audit(entry: AuditEntry): Promise<void> {
  try {
    await withAuditLock(() => append(formatEntry(entry, new Date())));
  } catch (error) {
    throw new ToriError(
      `Cannot write the audit log ${tildify(auditFile())} (${messageOf(error)}). Free some disk space or make that folder writable.`,
    );
  }
}

function append(body: string): void {
  const log = fs.openSync(auditFile(), 'a+', 0o600);
  try {
    const { size } = fs.fstatSync(log);
    const { previous, torn } = endOf(log, size, readHead());
    const hash = chain(previous, body);
    const line = Buffer.from(`${torn ? '\n' : ''}${body} ${hash}\n`);
    try {
      fs.appendFileSync(log, line);
    } catch (error) {
      if (fs.fstatSync(log).size > size) fs.ftruncateSync(log, size);
      throw error;
    }
    writeHead({ hash, size: size + line.length });
  } finally {
    fs.closeSync(log);
  }
}

/** A log longer than the head says was left by a writer that died. A shorter one was cut, and the chain must show it. */
function endOf(log: number, size: number, head: Head): { previous: string; torn: boolean } {
  if (size === head.size) return { previous: head.hash, torn: false };
  const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
  fs.readSync(log, tail, 0, tail.length, size - tail.length);
  const lines = tail.toString().split('\n');
  return { previous: size < head.size ? head.hash : splitLine(lines.at(-2) ?? '').hash, torn: lines.at(-1) !== '' };
}
