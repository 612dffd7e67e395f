// Messages for a worker wait in workers/<id>/messages until its next tool call.
import fs from 'node:fs';
import * as v from 'valibot';
import { maybe, text } from '../stored/fields.ts';
import { getJson, namesIn, putJson } from '../stored/files.ts';
import { randomToken } from '../token.ts';
import { workerPath } from './record.ts';

const MESSAGE = v.object({
  text,
  /** The session that sent it, unless a person did, and that session's taint. */
  parent: maybe.text,
  taint: maybe.text,
});
export type Message = v.InferOutput<typeof MESSAGE>;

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
      const message = getJson(`${folder}/${name}`, MESSAGE);
      fs.rmSync(`${folder}/${name}`, { force: true });
      return message ?? [];
    });
}
