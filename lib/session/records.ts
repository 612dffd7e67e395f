// The journal's format: one JSON record a line. It holds facts, never marks, file contents, output or secret values.
// Paths are absolute. `at` is milliseconds since 1970. Readers skip types and fields that they do not know.
import type { CallClass, ExitLink } from '../shell/facts.ts';
import type { FileUse, Status, Tool } from './events.ts';

export const JOURNAL_VERSION = 1;

export type Decision = 'allow' | 'ask' | 'deny';

/** Always the first line. */
export interface SessionRecord {
  type: 'session';
  at: number;
  version: number;
  id: string;
  agent: string;
  /** The top of the working tree. */
  project: string;
  /** What all worktrees of the project share: `Project.id`. */
  projectId: string;
  /** `Project.main`, under which the project's settings are kept. */
  projectMain: string;
  /** The agent's own transcript that it was made from, its size with its subagents', and how many rows were skipped. */
  imported?: { from: string; bytes: number; skipped: number };
}

/** The agent started, or resumed this session. */
export interface RunRecord {
  type: 'run';
  at: number;
  trusted: boolean;
  unattended: boolean;
  auto: boolean;
  /** What tori said that it cannot see in this run. */
  limits: string[];
}

export interface TurnRecord {
  type: 'turn';
  at: number;
  prompt: string;
  /** Files attached to the prompt, which the model has thereby read. */
  mentions?: string[];
  snapshot?: string;
}

export interface FileFact extends FileUse {
  /** Whether a file was there before the call. */
  existed: boolean;
  /** Whether the repository ignores it. Recorded for changes only. */
  ignored?: boolean;
}

export interface StepFact {
  words: string[];
  /** The words of the wrappers around it, outermost first. */
  wrappers?: string[][];
  /** Left out when it is the project's top folder; null when it cannot be known. */
  cwd?: string | null;
  /** It runs in another repository that lies inside the project. */
  nested?: boolean;
  /** It may change files. */
  writes?: boolean;
  exit: ExitLink;
}

export interface CallRecord {
  type: 'call';
  at: number;
  id: string;
  tool: Tool;
  name: string;
  summary: string;
  class: CallClass;
  decision: Decision;
  reason: string;
  /** The call was denied only because it would have asked and nobody was there. */
  declined?: boolean;
  /** It left a draft that only needs an answer, or it spent one. */
  drafted?: boolean;
  /** Where it would bring outside text from. The taint itself is recorded when it ends. */
  fetches?: string;
  subagent?: string;
  hazards?: string[];
  files?: FileFact[];
  /** Files that a command's words named, and that existed at the time. */
  named?: string[];
  /** Files that a command would move, so that one that was seen stays seen. */
  moves?: { from: string; to: string }[];
  /** Those of `files` and `named` that are secret by what they hold, as an `.npmrc` with a token is. */
  tokens?: string[];
  /** Where the paths in `files` and `named` really lead, for those with a link in them. */
  links?: Record<string, string>;
  /** The commands of a line. Today's list decides which of them are checks. */
  steps?: StepFact[];
  /** The tree just before the call. */
  snapshot?: string;
}

export interface ResultRecord {
  type: 'result';
  at: number;
  id: string;
  status: Status;
  exit?: number;
  ms?: number;
  /** Existing files from which a search printed a match. */
  matched?: string[];
  /** Files that the command's words named, and that existed only once it had run. */
  named?: string[];
  /** Secret files of which a value was in the output. */
  shown?: string[];
  /** Secret files that the kernel saw opened while the call ran. */
  opened?: string[];
  /** The exit of each of the call's `steps`, by index, where tori saw it. */
  exits?: (number | null)[];
}

/** What an agent without hooks did with files in its own process. The whole turn is the window. */
export interface AccessRecord {
  type: 'access';
  at: number;
  /** Files that it read, leaving out an edit's own read. It has seen them. */
  read?: string[];
  /** Secret files that the kernel saw opened, and those of which a value was on its screen. */
  opened?: string[];
  shown?: string[];
}

/** What changed in the tree while a call ran. Without `id`, the whole turn was the window, which is weaker evidence. */
export interface ChangeRecord {
  type: 'change';
  at: number;
  id?: string;
  /** The agent's own reads could not be seen, so nothing can be said of whether it edited blind. */
  readsUnseen?: true;
  /** The call had ended, and a process that it left running wrote these. */
  late?: true;
  /** The snapshots on either side. */
  before: string;
  after: string;
  files: { path: string; change: 'added' | 'modified' | 'deleted'; ignored?: boolean }[];
}

export type JournalRecord =
  | SessionRecord
  | RunRecord
  | TurnRecord
  | CallRecord
  | ResultRecord
  | ChangeRecord
  | AccessRecord
  | { type: 'turn-end'; at: number; interrupted?: boolean }
  /** The call `id` brought outside text to the model. */
  | { type: 'taint'; at: number; id: string; source: string }
  | { type: 'untaint'; at: number }
  /** The agent's context was cleared, so it has seen no file. */
  | { type: 'cleared'; at: number }
  /** Something that the person should know about what was recorded. */
  | { type: 'note'; at: number; text: string }
  | { type: 'exit'; at: number; code: number };
