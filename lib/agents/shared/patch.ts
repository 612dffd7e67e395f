import path from 'node:path';
import type { Call, FileUse } from '../../session/events.ts';

const ACTIONS = { Add: 'write', Update: 'edit', Delete: 'delete' } as const;

/** What an `apply_patch` call does. A patch in which no file can be found is not judged as an edit of nothing. */
export function patchCall(patch: string, cwd: string): Pick<Call, 'tool' | 'files'> {
  const files = patchFiles(patch, cwd);
  if (files.length === 0) throw new Error('the patch names no file. Start each part with "*** Update File: <path>"');
  return { tool: files.every(({ action }) => action === 'write') ? 'write_file' : 'edit_file', files };
}

/** The files of a patch in the `*** Begin Patch` format. A move is an edit of the old path, then the move. */
export function patchFiles(patch: string, cwd: string): FileUse[] {
  const files: FileUse[] = [];
  for (const line of patch.split('\n')) {
    // The agents' parsers trim a header, so an indented one counts.
    const [, verb, name] = /^\*\*\* (?:(Add|Update|Delete) File|Move to):(.+)/s.exec(line.trim()) ?? [];
    if (!name) continue;
    const file = path.resolve(cwd, name.trim());
    if (verb) files.push({ action: ACTIONS[verb as keyof typeof ACTIONS], path: file });
    else files.push({ action: 'move', path: file, from: files.findLast(({ action }) => action === 'edit')?.path });
  }
  return files;
}
