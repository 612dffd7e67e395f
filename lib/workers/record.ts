// Each worker has a private folder, workers/<id>. Only its supervisor writes worker.json.
import fs from 'node:fs';
import { ToriError } from '../errors.ts';
import { daysAgo } from '../history/days.ts';
import { statePath } from '../paths.ts';
import { getJson, KEPT_DAYS, namesIn } from './files.ts';
import { isLiving, type Owner } from '../processes/owner.ts';

/** `died`: its supervisor was killed, or the machine went down. `unstarted`: the agent never got to work. */
export type Ending = 'finished' | 'failed' | 'stopped' | 'stalled' | 'unstarted' | 'died';

export interface WorkerRecord {
  id: string;
  /** The same as `id`, unless the agent resumed an earlier session. Undefined until the agent has done something. */
  session?: string;
  agent: string;
  /** Redacted and cut short. */
  command: string;
  cwd: string;
  /** The branch of the worktree that was made for it. */
  branch?: string;
  auto: boolean;
  boxed: boolean;
  /** How long an ask is parked. Without it, an ask is declined at once. */
  waitSeconds?: number;
  /** The session that started it, and the taint that came along. */
  parent?: string;
  taint?: string;
  started: number;
  supervisor: Owner;
  end?: { state: Ending; at: number; code?: number; problem?: string };
}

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
  const first = getJson<WorkerRecord>(recordFile(id));
  if (!first) return undefined;
  if (first.end) return { ...first, state: first.end.state };
  if (isLiving(first.supervisor)) return { ...first, state: first.session ? 'running' : 'starting' };
  // It may have ended in good order between the two looks.
  const last = getJson<WorkerRecord>(recordFile(id)) ?? first;
  return { ...last, state: last.end?.state ?? 'died' };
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
