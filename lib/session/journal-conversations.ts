// Which session holds an agent's conversation, so that resuming it goes on in the same journal.
import fs from 'node:fs';
import path from 'node:path';
import { statePath } from '../paths.ts';
import { fileNameFor, sessionById, type SessionInfo } from './journal-list.ts';
import { JOURNAL_VERSION } from './records.ts';

export const conversationsFolder = (): string => statePath('conversations');

export function rememberConversation(agent: string, conversation: string, sessionId: string): void {
  const file = pointerFile(agent, conversation);
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  // In one step, so that a full disk cannot empty it.
  const draft = `${file}.${process.pid}`;
  fs.writeFileSync(draft, JSON.stringify({ version: JOURNAL_VERSION, session: sessionId }), { mode: 0o600 });
  fs.renameSync(draft, file);
}

export function sessionOfConversation(agent: string, conversation: string): SessionInfo | undefined {
  const id = readPointer(pointerFile(agent, conversation));
  return id === undefined ? undefined : sessionById(id);
}

/** Whether tori has seen the conversation, and can no longer tell in which session. */
export function isConversationLost(agent: string, conversation: string): boolean {
  const file = pointerFile(agent, conversation);
  return fs.existsSync(file) && readPointer(file) === undefined;
}

/** The id of the session that a file in `conversationsFolder` names. */
export function readPointer(file: string): string | undefined {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8')).session;
  } catch {
    return undefined;
  }
}

function pointerFile(agent: string, conversation: string): string {
  return path.join(conversationsFolder(), `${fileNameFor(`${agent}\n${conversation}`)}.json`);
}
