// What a session may hand to another: no more than it has itself.
import path from 'node:path';
import { ToriError } from '../errors.ts';
import { lineage } from '../session/ancestry.ts';
import { sessionById } from '../session/journal-list.ts';
import { readJournal } from '../session/journal-read.ts';
import { lastTaint } from '../session/log.ts';
import { isPerson } from '../session/person.ts';
import { listRuns, type RunInfo } from '../session/runs.ts';
import { findProject } from '../trust/project.ts';
import { isAway } from './away.ts';

export interface Standing {
  session: string;
  auto: boolean;
  boxed: boolean;
  taint?: string;
}

/** The run inside which this process is. Undefined for a person. */
export function enclosingRun(): RunInfo | undefined {
  if (isPerson()) return undefined;
  const runs = listRuns();
  const run =
    lineage(process.ppid).flatMap(({ pid }) => runs.filter((each) => each.pid === pid))[0] ??
    runs.find(({ folder }) => path.basename(folder) === process.env.TORI_SESSION);
  if (run) return run;
  throw new ToriError('This command runs inside a session that tori cannot find, so it cannot tell what that may do.');
}

/** The rights of a session that wants to start or steer a worker in `folder`. Throws if it may not. */
export function standingOf(parent: RunInfo, folder: string): Standing {
  const session = parent.session === undefined ? undefined : sessionById(parent.session);
  const records = session ? readJournal(session) : [];
  const run = records.findLast((record) => record.type === 'run');
  if (!session || !run || run.unattended || isAway())
    throw new ToriError('A session that nobody is watching cannot start or steer a worker.');
  if (findProject(folder).id !== findProject(parent.project).id)
    throw new ToriError('A session can start and steer workers only in its own project.');
  return { session: session.id, auto: run.auto, boxed: parent.boxed === true, taint: lastTaint(records)?.source };
}
