// Each running `tori wrap` has a private folder, runs/<id>, in which run.json says who it is.
import path from 'node:path';
import * as v from 'valibot';
import { messageOf, ToriError } from '../errors.ts';
import { statePath, tildify } from '../paths.ts';
import { lineage } from '../processes/family.ts';
import { type Process, processOf } from '../processes/table.ts';
import { maybe, pid, text } from '../stored/fields.ts';
import { getJson, makeFolder, namesIn, putJson } from '../stored/files.ts';
import { randomToken } from '../token.ts';

/** How the process title of every run starts. */
export const RUN_TITLE = 'tori wrap';

const RUN = v.object({
  pid,
  agent: text,
  /** The top of the working tree. */
  project: text,
  /** Undefined until the agent has done something. */
  session: maybe.text,
  /** Whether it started with a person's terminal. */
  attended: maybe.flag,
  /** Whether the agent runs in a box. */
  boxed: maybe.flag,
  /** Whether it runs under the exec watch. */
  watched: maybe.flag,
  /** Where it takes requests: see session/control.ts. */
  socket: text,
});

export type RunInfo = v.InferOutput<typeof RUN> & { folder: string };

export function createRunFolder(): string {
  const folder = statePath('runs', randomToken().slice(0, 8));
  try {
    makeFolder(folder);
    return folder;
  } catch (error) {
    throw new ToriError(
      `Cannot write in the state folder ${tildify(statePath())} (${messageOf(error)}), so no call could be recorded. Free some disk space or make it writable.`,
    );
  }
}

export function describeRun(run: RunInfo): void {
  putJson(path.join(run.folder, 'run.json'), run, { flush: false });
}

/** The runs whose process is alive. */
export function listRuns(): RunInfo[] {
  return knownRuns().filter(isAlive);
}

export function isAlive({ pid }: RunInfo): boolean {
  return isRun(processOf(pid));
}

export function isRun(info: Process | undefined): boolean {
  return info !== undefined && !info.ended && info.name.startsWith(RUN_TITLE);
}

/** The nearest run among this process's ancestors. Never by a variable, which could name any other. */
export function enclosingRun(): RunInfo | undefined {
  const nearest = lineage(process.ppid).find(isRun);
  return nearest && knownRuns().find(({ pid }) => pid === nearest.pid);
}

/** The session whose agent started this process. That agent holds any terminal here, so it is no person's. */
export function startingRun(): RunInfo | undefined {
  const run = enclosingRun();
  // One that has done nothing yet is a wrapper script that wraps the agent a second time.
  return run?.session === undefined ? undefined : run;
}

export const tokenFile = (runFolder: string): string => path.join(runFolder, 'token');

/** These include runs that were killed, and runs in a container whose processes cannot be seen from here. */
export function knownRuns(): RunInfo[] {
  return namesIn(statePath('runs')).flatMap((name) => {
    const run = getJson(statePath('runs', name, 'run.json'), RUN);
    return run ? { ...run, folder: statePath('runs', name) } : [];
  });
}
