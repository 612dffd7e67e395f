import type { JournalRecord } from '../journal/records.ts';
import type { Secrets } from './values.ts';

/** The record with no value in any of its strings, such as a file's name. Every record passes here, so no field is forgotten. */
export function redactRecord(record: JournalRecord, secrets: Secrets): JournalRecord {
  if (record.type === 'change') secrets.vault.learn(record.files.map(({ path }) => path));
  const json = JSON.stringify(record);
  return secrets.redactName(json) === json ? record : (redactAll(record, secrets) as JournalRecord);
}

function redactAll(value: unknown, secrets: Secrets): unknown {
  if (typeof value === 'string') return secrets.redactName(value);
  if (Array.isArray(value)) return value.map((item) => redactAll(item, secrets));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(redactAll(Object.entries(value), secrets) as [string, unknown][]);
}
