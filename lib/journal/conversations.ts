// Which session holds an agent's conversation, so that resuming it goes on in the same journal.
import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { fileNameFor, listSessions, sessionById, type SessionInfo } from './list.ts';
import { readHeader, readJournal } from './read.ts';
import type { JournalRecord } from './records.ts';
import { statePath } from '../paths.ts';
import { text } from '../stored/fields.ts';
import { getJson, putJson } from '../stored/files.ts';
import { DAMAGED, taintOf } from './taint.ts';

const POINTER = v.object({ session: text });

/** What tori knows of a conversation. Without `session`, only that it has seen it. */
export interface Recalled {
  session?: SessionInfo;
  records: JournalRecord[];
  taint?: string;
}

const LOST: Recalled = { records: [], taint: DAMAGED };

export const conversationsFolder = (): string => statePath('conversations');

export function rememberConversation(agent: string, conversation: string, session: string): void {
  const file = pointerFile(agent, conversation);
  if (readPointer(file) !== session) putJson(file, { session }, { flush: false });
}

/** Undefined for a conversation that tori has never seen. `latest` is the agent's last one in the project. */
export function recall(agent: string, conversation: string, project: { id: string }): Recalled | undefined {
  try {
    const session =
      conversation === 'latest'
        ? listSessions(project).find((each) => readHeader(each).agent === agent)
        : sessionOfConversation(agent, conversation);
    if (!session) return fs.existsSync(pointerFile(agent, conversation)) ? LOST : undefined;
    const records = readJournal(session);
    return { session, records, taint: taintOf(session.id, records) };
  } catch {
    return LOST;
  }
}

export function sessionOfConversation(agent: string, conversation: string): SessionInfo | undefined {
  const id = readPointer(pointerFile(agent, conversation));
  return id === undefined ? undefined : sessionById(id);
}

/** The id of the session that a file in `conversationsFolder` names. */
export function readPointer(file: string): string | undefined {
  return getJson(file, POINTER)?.session;
}

function pointerFile(agent: string, conversation: string): string {
  return path.join(conversationsFolder(), `${fileNameFor(`${agent}\n${conversation}`)}.json`);
}
