// What passes between the keeper and its worker thread.
import type { JournalRecord } from '../journal/records.ts';
import type { Project } from '../trust/project.ts';
import type { Recorder } from './recorder.ts';

export interface KeeperOptions {
  project: Project;
  record(record: JournalRecord): void;
  session(): string;
  /** The secret values known so far, oldest first. */
  values?(): Iterable<string>;
  /** Stands around each of tori's own reads of a secret file, so that a watch on opens can leave it out. */
  ownRead?(file: string, read: () => string): unknown;
}

export type Method =
  | 'turnStarted'
  | 'beforeCall'
  | 'afterCall'
  | 'changedSince'
  | 'writtenLate'
  | 'lulled'
  | 'turnEnded'
  | 'uncovered'
  | 'close';

export interface Request<Name extends Method = Method> {
  method: Name;
  args: Parameters<Recorder[Name]>;
  session: string;
  /** Secret values that the worker has not been told yet. */
  values: string[];
}

/** Requests are answered in order. */
export type Message =
  | { type: 'answer'; value?: unknown; error?: string }
  | { type: 'record'; record: JournalRecord }
  /** The worker waits to read a secret file, until `turn` says READING. */
  | { type: 'secret'; file: string };

export interface WorkerData {
  /** Set when the session has ended. A message follows, to wake the thread. */
  stopping: Int32Array;
  project: Project;
  /** The log to go on with, if the main thread began one. */
  logId?: string;
  /** Whether a request is already on its way. */
  asked: boolean;
  /** Set when someone wants to stand around the reads of secret files. */
  turn?: Int32Array;
}

export const [IDLE, READING] = [0, 1];
