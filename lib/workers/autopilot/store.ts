// The autopilot's settings and queue. Every change is one locked, atomic write.
import * as v from 'valibot';
import { ToriError } from '../../errors.ts';
import { statePath } from '../../paths.ts';
import { readStore, type Store, updateStore } from '../../settings/json-store.ts';
import { flag, maybe, number, owner, text, texts } from '../../stored/fields.ts';

const PLAN = v.object({
  /** The agent and its own arguments. */
  command: texts,
  workers: number,
  stallSeconds: number,
  auto: maybe.flag,
  waitSeconds: maybe.number,
  worktree: maybe.flag,
  box: maybe.flag,
});

const JOB = v.object({
  id: text,
  prompt: text,
  cwd: text,
  /** The id of its worker, written down before that is started. */
  worker: maybe.text,
  /** Why it waits for `retry`. */
  held: maybe.text,
  /** How often its worker was lost before the agent did anything. */
  lost: maybe.number,
});

const AUTOPILOT = v.object({
  on: flag,
  plan: v.optional(PLAN),
  jobs: v.array(JOB),
  runner: v.optional(owner),
  /** How many workers in a row did not start. */
  failures: number,
  /** Why it switched itself off. */
  problem: maybe.text,
});

export type Plan = v.InferOutput<typeof PLAN>;
export type Job = v.InferOutput<typeof JOB>;
export type Autopilot = v.InferOutput<typeof AUTOPILOT>;

const STORE: Store<Autopilot> = {
  file: () => statePath('autopilot.json'),
  version: 1,
  schema: AUTOPILOT,
  empty: { on: false, jobs: [], failures: 0 },
};

export function readAutopilot(): Autopilot {
  const { data, damaged } = readStore(STORE);
  if (damaged) throw new ToriError(damaged);
  return data;
}

export function updateAutopilot<Result>(change: (state: Autopilot) => Result): Promise<Result> {
  return updateStore(STORE, change);
}

/** Whether its process has anything to start or to see to an end. */
export function hasWork({ on, jobs }: Autopilot): boolean {
  return jobs.some(({ worker, held }) => held === undefined && (on || worker !== undefined));
}
