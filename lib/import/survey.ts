import type { FileView } from '../shell/facts.ts';
import { realFiles } from '../shell/file-view.ts';
import type { Moment } from './timeline.ts';

export interface Survey {
  /** Whether it has any prompt or call. */
  eventful: boolean;
  first?: number;
  last?: number;
  skipped: number;
  /** Today's files, and those that the transcript shows to have existed then. */
  files: FileView;
}

/** A first reading. Without it, `cat a.js` would not count as a look at a file that has since been deleted. */
export function survey(moments: Iterable<Moment>): Survey {
  const past = new Set<string>();
  const files: FileView = {
    ...realFiles,
    kind: (file) => realFiles.kind(file) ?? (past.has(file) ? 'file' : undefined),
  };
  const found: Survey = { eventful: false, skipped: 0, files };
  const existed = (file: string): unknown => past.has(file) || past.add(file).add(realFiles.real(file));
  for (const moment of moments) {
    if (moment.type === 'skipped') found.skipped++;
    if (moment.type === 'attached') existed(moment.file);
    if (moment.type === 'prompt' || moment.type === 'call') found.eventful = true;
    if (moment.type === 'call' && moment.outcome?.status === 'ok' && moment.call.tool !== 'search') {
      for (const use of moment.call.files ?? []) [use.path, use.from ?? use.path].forEach(existed);
    }
    if (moment.at > 0) [found.first, found.last] = [found.first ?? moment.at, Math.max(found.last ?? 0, moment.at)];
  }
  return found;
}
