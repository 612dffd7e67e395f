// What the parts of a running session share.
import type { Launch } from '../agents/adapter.ts';
import type { Box } from '../box/box.ts';
import type { Origins } from '../box/origins.ts';
import type { GitGuard } from '../git/guard.ts';
import type { FactSource } from '../journal/facts.ts';
import type { Leftovers } from '../observe/leftovers.ts';
import type { Observers } from '../observe/observers.ts';
import type { Secrets } from '../secrets/values.ts';
import type { CallClass, Surroundings } from '../shell/facts.ts';
import type { Keeper } from '../snapshots/keeper.ts';
import type { Answer, Question } from '../terminal/screen.ts';
import type { Project } from '../trust/project.ts';
import type { WorkerSide } from '../workers/session-side.ts';
import type { Call } from './events.ts';
import type { SessionLog } from './log.ts';
import type { Queue } from './queue.ts';
import type { Witness } from './unhooked.ts';

export interface Parts extends Queue {
  project: Project;
  /** It changes with `tori away` and `tori back`. */
  readonly attended: boolean;
  /** Set in a background worker. */
  worker?: WorkerSide;
  log: SessionLog;
  keeper: Keeper;
  secrets: Secrets;
  git: GitGuard;
  observers: Observers;
  leftovers: Leftovers;
  source: FactSource;
  /** Classes that are allowed for the rest of this run. */
  allowed: Set<CallClass>;
  surroundings(cwd: string): Surroundings;
  /** Set once the adapter has prepared the run. */
  launch?: Launch;
  box?: Box;
  /** Set while the exec watch runs beneath an agent's hooks. */
  origins?: Origins;
  /** Set for an agent without hooks, whose whole turn is the window for changes. */
  witness?: Witness;
  /** Shows tori's own prompt. Set while there is somewhere to show it. */
  ask?(question: Question, call: Call): Promise<Answer>;
}
