import fs from 'node:fs';
import { attempt } from '../errors.ts';

/** Folders that a tool fills. They are large, and nothing reads project settings from inside them. */
const FILLED = new Set(['.git', 'node_modules', 'site-packages', '__pycache__']);

export interface Visit {
  /** Relative to the top, which is `''`. */
  folder: string;
  /** Absent when the folder cannot be listed. */
  entries?: fs.Dirent[];
  /** How many folders are known and not yet visited. */
  waiting: number;
}

/** Visits a tree breadth first, so that a walk that is cut short has seen the top. It follows no link. */
export function* walk(root: string): Generator<Visit> {
  const queue = [''];
  for (const [at, folder] of queue.entries()) {
    const entries = attempt(() => fs.readdirSync(`${root}/${folder}`, { withFileTypes: true }));
    for (const entry of entries ?? []) {
      if (entry.isDirectory() && !FILLED.has(entry.name)) queue.push(folder ? `${folder}/${entry.name}` : entry.name);
    }
    yield { folder, entries, waiting: queue.length - at - 1 };
  }
}
