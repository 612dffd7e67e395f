import { ToriError } from '../errors.ts';
import { forkApart } from '../processes/fork-apart.ts';
import type { RunInfo } from '../runs/folders.ts';
import { randomToken } from '../token.ts';
import { standingOf } from './parent.ts';
import { readWorker, type Worker } from './record.ts';
import type { News, Order } from './supervise.ts';

export interface WorkerOptions {
  auto?: boolean;
  /** Park asks in the inbox for this long. */
  waitSeconds?: number;
  /** A name, or true for one made from its id. */
  worktree?: boolean | string;
  box?: boolean;
}

export interface SpawnOptions extends WorkerOptions {
  command: string[];
  cwd: string;
  /** The session that asks for it. The worker then has no approver, that session's taint, and no more than its rights. */
  parent?: RunInfo;
  /** Who asks, for the audit log. */
  by?: string;
  /** For the autopilot: the id that it has promised, and how long the worker may show no sign of life. */
  queued?: { id: string; stallSeconds: number };
  /** Told what the person should know while it starts. */
  onNotice?(text: string): void;
}

export const newWorkerId = (): string => randomToken().slice(0, 10);

/** Starts a session that outlives this process, and settles once its agent is at work. Throws what kept it from starting. */
export async function spawnWorker(options: SpawnOptions): Promise<Worker> {
  const order = orderFor(options);
  await forkApart(
    'supervisor',
    [],
    (supervisor) =>
      new Promise<void>((resolve, reject) => {
        supervisor.on('message', (news: News) => {
          if ('notice' in news) options.onNotice?.(news.notice);
          else if ('problem' in news) reject(new ToriError(news.problem, news.code));
          else resolve();
        });
        supervisor.on('error', reject);
        supervisor.on('disconnect', () => reject(new ToriError('The worker was killed as it started.')));
        // Not as arguments, which every user of the machine can read.
        supervisor.send(order);
      }),
  );
  return readWorker(order.id) as Worker;
}

function orderFor({
  command,
  cwd,
  auto = false,
  waitSeconds,
  worktree,
  box = false,
  parent,
  by,
  queued,
}: SpawnOptions): Order {
  const order = {
    id: queued?.id ?? newWorkerId(),
    command,
    cwd,
    auto,
    box,
    worktree,
    stallSeconds: queued?.stallSeconds,
  };
  if (!parent) return { ...order, waitSeconds, by: by ?? 'a person', ownCode: true };
  const { session, taint, boxed, auto: mayRun } = standingOf(parent, cwd);
  if (auto && !mayRun)
    throw new ToriError('This session does not run with --auto, so it cannot give that to a worker.');
  if (waitSeconds) throw new ToriError('A worker that a session starts has no approver, so it cannot wait for one.');
  // Setup and checkout hooks pass no gate, and the session may have written them.
  const ownCode = mayRun && !boxed && taint === undefined;
  return { ...order, box: box || boxed, parent: session, taint, by: `session ${session}`, ownCode };
}
