// The autopilot's settings and queue. Every change is one locked, atomic write.
import * as v from 'valibot';
import { ToriError } from '../../errors.ts';
import { statePath } from '../../paths.ts';
import { readStore, type Store, updateStore } from '../../settings/json-store.ts';
import type { Owner } from '../../processes/owner.ts';

export interface Plan {
  /** The agent and its own arguments. */
  command: string[];
  workers: number;
  stallSeconds: number;
  auto?: boolean;
  waitSeconds?: number;
  worktree?: boolean;
  box?: boolean;
}

export interface Job {
  id: string;
  prompt: string;
  cwd: string;
  /** The id of its worker, written down before that is started. */
  worker?: string;
  /** Why it waits for `retry`. */
  held?: string;
  /** How often its worker was lost before the agent did anything. */
  lost?: number;
}

export interface Autopilot {
  on: boolean;
  plan?: Plan;
  jobs: Job[];
  runner?: Owner;
  /** How many workers in a row did not start. */
  failures: number;
  /** Why it switched itself off. */
  problem?: string;
}

const [text, number, flag] = [v.optional(v.string()), v.optional(v.number()), v.optional(v.boolean())];

const STORE: Store<Autopilot> = {
  file: () => statePath('autopilot.json'),
  version: 1,
  schema: v.object({
    on: v.boolean(),
    plan: v.optional(
      v.object({
        command: v.array(v.string()),
        workers: v.number(),
        stallSeconds: v.number(),
        auto: flag,
        waitSeconds: number,
        worktree: flag,
        box: flag,
      }),
    ),
    jobs: v.array(
      v.object({ id: v.string(), prompt: v.string(), cwd: v.string(), worker: text, held: text, lost: number }),
    ),
    runner: v.optional(v.object({ pid: v.number(), born: v.string() })),
    failures: v.number(),
    problem: text,
  }),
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
