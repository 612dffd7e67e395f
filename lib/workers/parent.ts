// What a session may hand to another: no more than it has itself.
import { ToriError } from '../errors.ts';
import { sessionById } from '../journal/list.ts';
import { readJournal } from '../journal/read.ts';
import type { JournalRecord } from '../journal/records.ts';
import { taintOf } from '../journal/taint.ts';
import type { RunInfo } from '../runs/folders.ts';
import { findProject } from '../trust/project.ts';

export interface Standing {
  session: string;
  auto: boolean;
  boxed: boolean;
  taint?: string;
}

/** The rights of a session that may start or steer workers, for one in `folder`. */
export function standingOf(parent: RunInfo, folder: string): Standing {
  const records = recordsOf(parent);
  const run = records.findLast((record) => record.type === 'run');
  if (!parent.session || !run) throw new ToriError('This session has done nothing yet, so it has nothing to hand on.');
  if (findProject(folder).id !== findProject(parent.project).id)
    throw new ToriError('A session can start and steer workers only in its own project.');
  return {
    session: parent.session,
    auto: run.auto,
    boxed: parent.boxed === true,
    taint: taintOf(parent.session, records),
  };
}

export function taintToInherit(parent: RunInfo): string | undefined {
  return parent.session && taintOf(parent.session, recordsOf(parent));
}

function recordsOf({ session }: RunInfo): JournalRecord[] {
  const info = session === undefined ? undefined : sessionById(session);
  return info ? readJournal(info) : [];
}
