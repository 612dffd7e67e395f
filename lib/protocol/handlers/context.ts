import { ToriError } from '../../errors.ts';
import type { RunInfo } from '../../runs/folders.ts';
import type { Session } from '../../session/session.ts';
import type { Caller } from '../caller.ts';
import type { Callable, Params } from '../methods.ts';

/** A running session, as its socket offers it. */
export interface Served {
  session: Session;
  run(): RunInfo;
  insert(text: string): void;
}

export interface Live extends Served {
  /** The caller has hung up. */
  signal: AbortSignal;
}

export interface Context {
  caller: Caller;
  live?: Live;
}

export type Handlers = { [Name in Callable]?: (params: Params[Name], context: Context) => unknown };

export function liveOf({ live }: Context): Live {
  if (!live) throw new ToriError("This method needs a running session. Call it on that session's socket.");
  return live;
}
