// Messages for a worker wait in workers/<id>/messages until its next tool call.
import fs from 'node:fs';
import { randomToken } from '../session/token.ts';
import { getJson, namesIn, putJson } from './files.ts';
import { workerPath } from './record.ts';

export interface Message {
  text: string;
  /** The session that sent it, unless a person did, and that session's taint. */
  parent?: string;
  taint?: string;
}

export function leaveMessage(id: string, message: Message): void {
  putJson(workerPath(id, 'messages', `${Date.now()}-${randomToken()}`), message);
}

/** Oldest first. Each is given out once. */
export function takeMessages(id: string): Message[] {
  const folder = workerPath(id, 'messages');
  if (!fs.existsSync(folder)) return [];
  return namesIn(folder)
    .sort()
    .flatMap((name) => {
      const message = getJson<Message>(`${folder}/${name}`);
      fs.rmSync(`${folder}/${name}`, { force: true });
      return message ?? [];
    });
}
