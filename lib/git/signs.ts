// Files that tell tori's git scripts what the gate has seen of the calls under way.
import fs from 'node:fs';
import path from 'node:path';

/** It is there while a call that the gate saw to be a push is under way, for a git that cannot reach the session. */
export const GATED_PUSH = 'gated-push';
/** It lists the runs of git that tori has just looked at, and that need not ask again. */
export const JUDGED = 'judged';

/** Gives the way to set a sign's text. An empty one is removed. */
export function openSigns(folder: string): (name: string, text: string) => void {
  const shown = new Map<string, string>();
  return (name, text) => {
    if (text === (shown.get(name) ?? '')) return;
    const file = path.join(folder, name);
    fs.rmSync(file, { force: true });
    shown.set(name, text);
    if (text) fs.writeFileSync(file, text, { mode: 0o600 });
  };
}
