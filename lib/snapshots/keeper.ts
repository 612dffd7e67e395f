// A session's snapshots, as the main thread sees them. The work is done in the order asked, by a worker or by early.ts.
import { existsSync } from 'node:fs';
import { messageOf, ToriError } from '../errors.ts';
import { realPath, tildify } from '../paths.ts';
import type { Call } from '../session/events.ts';
import type { Target } from '../shell/facts.ts';
import { EarlyRecorder } from './early.ts';
import { placeOf } from './place.ts';
import type { KeeperOptions, Method, Request } from './protocol.ts';
import { Thread } from './thread.ts';

/** How long a call waits for its snapshot, which matters only for the first one of a very large project. */
const PATIENCE_MS = 60_000;
/** The agent starts first, and one that exits at once never pays for a thread. */
const START_DELAY_MS = 150;
/** While the main thread keeps up, the thread starts when no one is likely to be waiting. */
const AFTER_EARLY_MS = { usual: 1000, duringCall: 10_000 };

export interface Keeper {
  /** The snapshot's id. With `wholeTurn`, every change until the turn ends is the agent's, and the wait has no limit. */
  turnStarted(options?: { wholeTurn: boolean }): Promise<string>;
  /** The snapshot's id. Rejects when none could be taken. From now on, changes are laid on the call. */
  beforeCall(call: Call): Promise<string>;
  /** Records what the call changed. With `ran: false` it was refused, and changed nothing. Never rejects. */
  afterCall(id: string, options?: { ran: boolean }): Promise<void>;
  /** The files that differ from the last snapshot. It takes none, and never rejects. */
  changedSince(most?: number): Promise<string[]>;
  /** Records these files' changes, by the call that left their writer running. Never rejects. */
  writtenLate(authors: Map<string, string[]>): Promise<void>;
  /** Records a whole turn so far. With `byPerson`, what `changedSince` has just found is left out of it. Never rejects. */
  lulled(byPerson: boolean): Promise<void>;
  /** Ends the calls that got no result, or the whole turn. Never rejects. */
  turnEnded(): Promise<void>;
  /** Why a snapshot does not fully cover the targets. Never rejects. */
  uncovered(targets: Target[]): Promise<string | undefined>;
  /** Waits for what was asked, unless not even the first snapshot is done. */
  close(): Promise<void>;
}

export function openKeeper(options: KeeperOptions): Keeper {
  const early = new EarlyRecorder(options);
  const thread = new Thread(options, () => early.handOver());
  const noted = new Set<string>();
  let closed = false;
  thread.startIn(START_DELAY_MS);

  const ask = async <Name extends Method>(method: Name, ...args: Request<Name>['args']): Promise<unknown> => {
    const done = !thread.started && !closed && early.attempt(method, args);
    if (done) thread.startIn(method === 'beforeCall' ? AFTER_EARLY_MS.duringCall : AFTER_EARLY_MS.usual);
    return done ? done.value : thread.ask(method, ...args);
  };
  const snapshot = (asked: Promise<unknown>): Promise<string> =>
    (asked as Promise<string>).catch((error) => {
      throw new ToriError(`No snapshot could be taken: ${messageOf(error)}`);
    });
  const orNote = async (asked: Promise<unknown>): Promise<void> => {
    await asked.catch((error) => {
      const text = `Changes could not be recorded: ${messageOf(error)}`;
      if (!closed && !noted.has(text)) options.record({ type: 'note', at: Date.now(), text });
      noted.add(text);
    });
  };

  return {
    turnStarted: ({ wholeTurn } = { wholeTurn: false }) =>
      snapshot(wholeTurn ? ask('turnStarted', true) : inTime(ask('turnStarted', false))),
    beforeCall(call) {
      // The agent's shell follows a folder that was moved, and would change files that no snapshot looks at.
      const { root } = options.project;
      if (existsSync(root)) return snapshot(inTime(ask('beforeCall', call.id, filesOf(call))));
      const gone = `${tildify(root)} has been moved or deleted. Put it back, or start tori again where it is now: its sessions and snapshots go with it. After a deletion, make the folder again, pick an id from \`tori snapshots\` there, and run \`tori undo ID --force -- .\``;
      return snapshot(Promise.reject(new Error(gone)));
    },
    afterCall: (id, { ran } = { ran: true }) => orNote(ask('afterCall', id, ran)),
    changedSince: (most = Infinity) => (ask('changedSince', most) as Promise<string[]>).catch(() => []),
    writtenLate: (authors) => orNote(ask('writtenLate', authors)),
    lulled: (byPerson) => orNote(ask('lulled', byPerson)),
    turnEnded: () => orNote(ask('turnEnded')),
    uncovered: (targets) => inTime(ask('uncovered', targets) as Promise<string | undefined>).catch(messageOf),
    async close() {
      if (early.started && !thread.started) await orNote(ask('turnEnded'));
      closed = true;
      await thread.close();
      early.close();
    },
  };
}

/** The paths that a file tool can change. A command can change any. */
function filesOf({ tool, files }: Call): string[] | undefined {
  if (tool === 'shell' || !files?.length) return undefined;
  const written = files.flatMap(({ path, from }) => (from ? [path, from] : path));
  return [...new Set(written.flatMap((file) => [placeOf(file), realPath(file)]))];
}

function inTime<Result>(asked: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const late = (): void => reject(new Error('the project is so large that its snapshot is still being taken'));
    const timer = setTimeout(late, PATIENCE_MS).unref();
    asked.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
