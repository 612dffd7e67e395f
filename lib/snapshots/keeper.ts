// A session's snapshots, as the main thread sees them. All the work is done by a worker, in the order asked.
import { existsSync } from 'node:fs';
import { messageOf, ToriError } from '../errors.ts';
import { realPath, tildify } from '../paths.ts';
import type { Call } from '../session/events.ts';
import type { Target } from '../shell/facts.ts';
import { placeOf } from './place.ts';
import { Thread, type KeeperOptions } from './thread.ts';

/** How long a call waits for its snapshot, which matters only for the first one of a very large project. */
const PATIENCE_MS = 60_000;

export interface Keeper {
  /**
   * The snapshot's id. With `wholeTurn`, every change until the turn ends is the agent's. Such a turn that starts with
   * the agent itself waits for a small project's first snapshot, but not for a large one's.
   */
  turnStarted(options?: { wholeTurn: boolean }): Promise<string>;
  /** The snapshot's id. Rejects when none could be taken. From now on, changes are laid on the call. */
  beforeCall(call: Call): Promise<string>;
  /** Records what the call changed. With `ran: false` it was refused, and changed nothing. Never rejects. */
  afterCall(id: string, options?: { ran: boolean }): Promise<void>;
  /** The files that differ from the last snapshot. It takes none, and never rejects. */
  changedSince(): Promise<string[]>;
  /** Records these files' changes, by the call that left their writer running. Never rejects. */
  writtenLate(authors: Map<string, string[]>): Promise<void>;
  /** Ends the calls that got no result. With `wholeTurn`, every change since the turn began is recorded. Never rejects. */
  turnEnded(options?: { wholeTurn: boolean }): Promise<void>;
  /** Why a snapshot does not fully cover the targets. Never rejects. */
  uncovered(targets: Target[]): Promise<string | undefined>;
  /** Waits for what was asked, unless not even the first snapshot is done. */
  close(): Promise<void>;
}

export function openKeeper(options: KeeperOptions): Keeper {
  const thread = new Thread(options);
  const snapshot = (asked: Promise<unknown>): Promise<string> =>
    inTime(asked as Promise<string>).catch((error) => {
      throw new ToriError(`No snapshot could be taken: ${messageOf(error)}`);
    });
  const orNote = (asked: Promise<unknown>): Promise<void> =>
    asked.then(
      () => {},
      (error) => thread.note(`Changes could not be recorded: ${messageOf(error)}`),
    );
  return {
    turnStarted: ({ wholeTurn } = { wholeTurn: false }) =>
      snapshot(wholeTurn && !thread.started ? thread.firstTurn() : thread.ask('turnStarted', wholeTurn)),
    beforeCall(call) {
      // The agent's shell follows a folder that was moved, and would change files that no snapshot looks at.
      const { root } = options.project;
      if (existsSync(root)) return snapshot(thread.ask('beforeCall', call.id, filesOf(call)));
      const gone = `${tildify(root)} has been moved or deleted. Put it back, or start tori again where it is now. After a deletion, make the folder again, pick an id from \`tori snapshots\` there, and run \`tori undo ID --force -- .\``;
      return snapshot(Promise.reject(new Error(gone)));
    },
    afterCall: (id, { ran } = { ran: true }) => orNote(thread.ask('afterCall', id, ran)),
    changedSince: () => (thread.ask('changedSince') as Promise<string[]>).catch(() => []),
    writtenLate: (authors) => orNote(thread.ask('writtenLate', authors)),
    turnEnded({ wholeTurn } = { wholeTurn: false }) {
      const ended = orNote(thread.ask('turnEnded', wholeTurn));
      return thread.isBehind ? Promise.resolve() : ended;
    },
    uncovered: (targets) => inTime(thread.ask('uncovered', targets) as Promise<string | undefined>).catch(messageOf),
    close: () => thread.close(),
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
