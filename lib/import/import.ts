import fs from 'node:fs';
import { count } from '../cli/output.ts';
import { rememberConversation, sessionOfConversation } from '../journal/conversations.ts';
import { fileNameFor, journalFile, type SessionInfo } from '../journal/list.ts';
import { readHeader, readJournal } from '../journal/read.ts';
import { startJournal } from '../journal/write.ts';
import { isTrusted } from '../trust/store.ts';
import { projectAt, type Transcript } from './find.ts';
import { Recorder } from './recorder.ts';
import { survey } from './survey.ts';
import { timeline } from './timeline.ts';

export interface Imported {
  session: SessionInfo;
  /** `wrapped`: tori has its own record of the conversation, which says more than the transcript. */
  status: 'new' | 'updated' | 'unchanged' | 'wrapped';
  /** Rows that were damaged, too long or of an unknown kind. */
  skipped: number;
}

const LIMITS = [
  "This session comes from the agent's transcript: tori gated nothing and took no snapshots.",
  "Files that commands changed or opened, and a piped check's own exit, are not in a transcript.",
  'A secret file that was gone by the time of the import is marked only if a file tool used it.',
];

/** Makes or renews a conversation's one session. Undefined when nothing happened in it. */
export async function importTranscript(transcript: Transcript, subagents: Transcript[]): Promise<Imported | undefined> {
  const {
    format: { agent },
    conversation,
  } = transcript;
  const all = [transcript, ...subagents];
  const bytes = all.reduce((sum, { file }) => sum + fs.statSync(file).size, 0);
  const known = sessionOfConversation(agent, conversation);
  const kept = known && whyKept(known, bytes);
  if (kept) return kept;

  const { eventful, skipped, files, first, last } = survey(timeline(all));
  if (!eventful) return undefined;
  const project = projectAt(transcript.cwd);
  const id = known?.id ?? fileNameFor(`${agent}\n${conversation}`).slice(0, 10);
  const file = known?.file ?? journalFile(project.id, id);
  const updated = last ?? fs.statSync(transcript.file).mtimeMs;
  const at = first ?? updated;

  // The session appears whole or not at all.
  const draft = `${file}.${process.pid}.draft`;
  const where = { project: project.root, projectId: project.id, projectMain: project.main };
  try {
    const journal = startJournal(draft, {
      id,
      at,
      agent,
      ...where,
      imported: { from: transcript.file, bytes, skipped },
    });
    try {
      journal.append({ type: 'run', at, trusted: isTrusted(project), unattended: false, auto: false, limits: LIMITS });
      if (skipped > 0) journal.append({ type: 'note', at, text: skippedText(skipped) });
      const recorder = await Recorder.open(journal, project, files);
      for (const moment of timeline(all)) recorder.add({ ...moment, at: moment.at || at });
      recorder.flush();
    } finally {
      journal.close();
    }
    fs.utimesSync(draft, new Date(updated), new Date(updated));
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
  rememberConversation(agent, conversation, id);
  return { session: { id, file, updated }, status: known ? 'updated' : 'new', skipped };
}

export function skippedText(rows: number): string {
  return `Skipped ${count(rows, 'row')} that tori could not read or does not know.`;
}

/** Importing again what has not grown could only lose marks, for files that have gone since. */
function whyKept(session: SessionInfo, bytes: number): Imported | undefined {
  const { imported } = readHeader(session);
  const resumed = imported && readJournal(session).filter(({ type }) => type === 'run').length > 1;
  if (!imported || resumed) return { session, status: 'wrapped', skipped: 0 };
  return imported.bytes >= bytes ? { session, status: 'unchanged', skipped: imported.skipped } : undefined;
}
