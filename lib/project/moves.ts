// A project that was moved or renamed takes its sessions and snapshots along. Trust and settings go by its path.
import fs from 'node:fs';
import path from 'node:path';
import { attempt } from '../errors.ts';
import { makeFolder } from '../stored/files.ts';
import { noticeMove } from '../stored/places.ts';
import { findProject } from '../trust/project.ts';

/** Looks whether the current folder, one above it or its repository has been moved. */
export async function followMoves(): Promise<void> {
  try {
    const { root, main, id } = findProject(process.cwd());
    const folders = new Set([main, id]);
    for (let folder = root; folder !== '/'; folder = path.dirname(folder)) folders.add(folder);
    for (const folder of folders) await noticeMove(folder, refileJournals);
  } catch {
    // The folder is gone, or the state cannot be written. The command says so if it matters, and the next tries again.
  }
}

async function refileJournals(): Promise<void> {
  const { journalFile, listSessions } = await import('../journal/list.ts');
  const { readHeader } = await import('../journal/read.ts');
  for (const session of listSessions()) {
    const file = attempt(() => journalFile(readHeader(session).projectId, session.id));
    if (!file || file === session.file) continue;
    makeFolder(path.dirname(file));
    fs.renameSync(session.file, file);
  }
}
