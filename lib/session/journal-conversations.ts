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
  fs.writeFileSync(file, JSON.stringify({ version: JOURNAL_VERSION, session: sessionId }), { mode: 0o600 });
}

export function sessionOfConversation(agent: string, conversation: string): SessionInfo | undefined {
  try {
    return sessionById(JSON.parse(fs.readFileSync(pointerFile(agent, conversation), 'utf8')).session);
  } catch {
    return undefined;
  }
}

function pointerFile(agent: string, conversation: string): string {
  return path.join(conversationsFolder(), `${fileNameFor(`${agent}\n${conversation}`)}.json`);
}
