// Removes the sessions and audit lines that are older than the settings say.
import fs from 'node:fs';
import path from 'node:path';
import { pruneAudit } from '../gate/audit/prune.ts';
import { noticePath } from '../inbox/notices.ts';
import { conversationsFolder, readPointer } from '../journal/conversations.ts';
import { listSessions } from '../journal/list.ts';
import { taintFile } from '../journal/taint.ts';
import { knownRuns } from '../runs/folders.ts';
import { loadSettings } from '../settings/settings.ts';
import { modified, namesIn } from '../stored/files.ts';
import { placesFolder } from '../stored/places.ts';
import { daysAgo } from './days.ts';

/** Longer than snapshots are kept. */
const PLACES_OUTLAST_DAYS = 60;

/** `scratch` is a folder on the same disk, which is cleared away if tori is killed. */
export async function pruneHistory(scratch: string): Promise<void> {
  const { history, damaged, problems } = loadSettings();
  // The default must not stand in for a longer time that was mistyped.
  if (damaged || problems.some((problem) => /\bhistory\b|sessionDays|auditDays/i.test(problem))) return;
  if (history.sessionDays !== 'forever') {
    pruneSessions(daysAgo(history.sessionDays));
    prunePlaces(daysAgo(history.sessionDays + PLACES_OUTLAST_DAYS));
  }
  if (history.auditDays !== 'forever') await pruneAudit(daysAgo(history.auditDays), scratch);
}

function pruneSessions(before: number): void {
  const running = new Set(knownRuns().map(({ session }) => session));
  const kept = new Set<string | undefined>();
  // By the inode's time, since an imported session's own is that of its transcript.
  const isOld = (file: string): boolean => (fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? Infinity) < before;
  for (const { id, file } of listSessions()) {
    if (running.has(id) || !isOld(file)) kept.add(id);
    else
      for (const each of [noticePath('declined', id), noticePath('finished', id), file, taintFile(id)])
        fs.rmSync(each, { force: true });
  }
  for (const name of namesIn(conversationsFolder())) {
    const file = path.join(conversationsFolder(), name);
    if (isOld(file) && !kept.has(readPointer(file))) fs.rmSync(file, { force: true });
  }
}

function prunePlaces(before: number): void {
  for (const file of namesIn(placesFolder()).map((name) => path.join(placesFolder(), name)))
    if (modified(file) < before) fs.rmSync(file, { force: true });
}
