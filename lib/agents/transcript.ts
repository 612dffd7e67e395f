// What `tori import` needs to know of an agent's own transcripts: files of JSON, one row a line.
import type { Call, Event, Outcome } from '../session/events.ts';
import type { Environment } from './adapter.ts';

export type Row = Record<string, unknown>;

export interface TranscriptFormat {
  /** The adapter's name. */
  agent: string;
  /** The folders under which the agent keeps its transcripts. */
  folders(env: Environment): string[];
  /** The folders under which a transcript's subagents may have theirs. */
  subagentFolders(file: string): { folder: string; deep: boolean }[];
  /** Gives a function that is shown a file's first rows in turn, and answers once it knows them for this agent's. */
  recognise(file: string): (row: Row) => TranscriptHead | undefined;
  translate(head: TranscriptHead): Translator;
}

export interface TranscriptHead {
  /** The id that the adapter's `hello` gives. */
  conversation: string;
  cwd: string;
  /** For a subagent's transcript, the conversation that it worked for. */
  parent?: string;
}

export interface Translator {
  /** Undefined for a row of a kind that is not known. */
  row(row: Row): Happening[] | undefined;
  /** The calls that never got a result. */
  end(): Happening[];
}

/**
 * A call comes together with its first outcome. Agents write down a whole batch of calls before running them in
 * turn, so the order of the outcomes is the order in which things happened.
 */
export type Happening =
  | Extract<Event, { type: 'prompt' | 'result' | 'turn-end' }>
  /** `replaced`: the file that it wrote was there before. */
  | { type: 'call'; call: Call; outcome?: Outcome; replaced?: boolean }
  /** The agent put this file in front of the model with the prompt. */
  | { type: 'attached'; file: string };
