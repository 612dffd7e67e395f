// Each worker has a private folder, workers/<id>. Only its supervisor writes worker.json.
import fs from 'node:fs';
import * as v from 'valibot';
import { ToriError } from '../errors.ts';
import { daysAgo } from '../history/days.ts';
import { statePath, tildify } from '../paths.ts';
import { flag, maybe, owner, text, time } from '../stored/fields.ts';
import { getJson, KEPT_DAYS, modified, namesIn } from '../stored/files.ts';
import { isLiving } from '../processes/owner.ts';

/** `died`: its supervisor was killed, or the machine went down. `unstarted`: the agent never got to work. */
const ENDING = v.picklist(['finished', 'failed', 'stopped', 'stalled', 'unstarted', 'died']);

const RECORD = v.object({
  id: text,
  /** The same as `id`, unless the agent resumed an earlier session. Undefined until the agent has done something. */
  session: maybe.text,
  agent: text,
  /** Redacted and cut short. */
  command: text,
  cwd: text,
  /** The branch of the worktree that was made for it. */
  branch: maybe.text,
  auto: flag,
  boxed: flag,
  /** How long an ask is parked. Without it, an ask is declined at once. */
  waitSeconds: maybe.number,
  /** The session that started it, and the taint that came along. */
  parent: maybe.text,
  taint: maybe.text,
  started: time,
  supervisor: owner,
  end: v.optional(v.object({ state: ENDING, at: time, code: maybe.number, problem: maybe.text })),
});

export type Ending = v.InferOutput<typeof ENDING>;
export type WorkerRecord = v.InferOutput<typeof RECORD>;

export interface Worker extends WorkerRecord {
  state: 'starting' | 'running' | Ending;
}

export const workerPath = (id: string, ...parts: string[]): string => statePath('workers', id, ...parts);
export const recordFile = (id: string): string => workerPath(id, 'worker.json');
/** There once its end has been taken off the inbox. */
export const seenFile = (id: string): string => workerPath(id, 'seen.json');

/** Every project's workers, newest first. */
export function listWorkers(): Worker[] {
  return namesIn(statePath('workers'))
    .flatMap((id) => readWorker(id) ?? [])
    .sort((a, b) => b.started - a.started);
}

export function readWorker(id: string): Worker | undefined {
  const first = readRecord(id);
  if (!first) return undefined;
  if (first.end) return { ...first, state: first.end.state };
  if (isLiving(first.supervisor)) return { ...first, state: first.session ? 'running' : 'starting' };
  // It may have ended in good order between the two looks.
  const last = readRecord(id) ?? first;
  return { ...last, state: last.end?.state ?? 'died' };
}

function readRecord(id: string): WorkerRecord | undefined {
  const at = modified(recordFile(id));
  if (at === 0) return undefined;
  const record = getJson(recordFile(id), RECORD);
  if (record) return { ...record, id };
  // Its output, its journal and its worktree are still there, so it stays in the list.
  const end = { state: 'died', at, problem: `Its record ${tildify(recordFile(id))} is damaged.` } as const;
  const unknown = { agent: '?', command: '?', cwd: '?', auto: false, boxed: false, supervisor: { pid: 0, born: '' } };
  return { id, ...unknown, started: at, end };
}

export function isActive({ state }: Worker): boolean {
  return state === 'starting' || state === 'running';
}

/** By its id or its session's, or the start of one. */
export function findWorker(prefix: string): Worker {
  const wanted = prefix.toLowerCase();
  const all = listWorkers().filter(
    ({ id, session }) => wanted && [id, session].some((each) => each?.startsWith(wanted)),
  );
  const [first, ...others] = all;
  if (!first) throw new ToriError(`No worker has the id "${prefix}". \`tori workers\` lists them.`);
  // A session that was resumed has had several workers, and the newest is meant.
  if (others.every(({ session }) => session !== undefined && session === first.session)) return first;
  throw new ToriError(`${all.length} workers start with "${prefix}". Type more of the id.`);
}

export function pruneWorkers(): void {
  const oldest = daysAgo(KEPT_DAYS);
  for (const worker of listWorkers()) {
    if (!isActive(worker) && (worker.end?.at ?? worker.started) < oldest)
      fs.rmSync(workerPath(worker.id), { recursive: true, force: true });
  }
}
