// The journal's format: one JSON record a line. It holds facts, never marks, file contents, output or secret values.
// Paths are absolute. `at` is milliseconds since 1970. Readers skip types and fields that they do not know.
import * as v from 'valibot';
import { flag, maybe, number, text, texts, time } from '../stored/fields.ts';
import { BIRTHS } from '../stored/places.ts';
import { TOOLS } from '../session/events.ts';

export const JOURNAL_VERSION = 1;

const decision = v.picklist(['allow', 'ask', 'deny']);

const fileFact = v.object({
  action: v.picklist(['read', 'list', 'write', 'edit', 'delete', 'move']),
  path: text,
  from: maybe.text,
  /** Whether a file was there before the call. */
  existed: flag,
  /** Whether the repository ignores it. Recorded for changes only. */
  ignored: maybe.flag,
});

const stepFact = v.object({
  words: texts,
  /** The words of the wrappers around it, outermost first. */
  wrappers: v.optional(v.array(texts)),
  /** Left out when it is the project's top folder; null when it cannot be known. */
  cwd: v.nullish(text),
  /** It runs in another repository that lies inside the project. */
  nested: maybe.flag,
  /** It may change files. */
  writes: maybe.flag,
  exit: v.picklist(['own', 'hidden']),
});

/** What each type of record holds. */
export const RECORDS = {
  /** Always the first line. */
  session: v.object({
    at: time,
    version: number,
    id: text,
    agent: text,
    /** The top of the working tree. */
    project: text,
    /** What all worktrees of the project share: `Project.id`. */
    projectId: text,
    /** `Project.main`, under which the project's settings are kept. */
    projectMain: text,
    /** By which those folders are found again after a move. */
    births: BIRTHS,
    /** The agent's own transcript that it was made from, its size with its subagents', and how many rows were skipped. */
    imported: v.optional(v.object({ from: text, bytes: number, skipped: number })),
  }),

  /** The agent started, or resumed this session. */
  run: v.object({
    at: time,
    trusted: flag,
    unattended: flag,
    auto: flag,
    /** What tori said that it cannot see in this run. */
    limits: texts,
  }),

  turn: v.object({
    at: time,
    prompt: text,
    /** Files attached to the prompt, which the model has thereby read. */
    mentions: maybe.texts,
    snapshot: maybe.text,
  }),

  call: v.object({
    at: time,
    id: text,
    tool: v.picklist([...TOOLS, 'bookkeeping', 'external']),
    name: text,
    summary: text,
    class: v.picklist(['read', 'net', 'write', 'exec']),
    decision,
    reason: text,
    /** The call was denied only because it would have asked and nobody was there. */
    declined: maybe.flag,
    /** It left a draft that only needs an answer, or it spent one. */
    drafted: maybe.flag,
    /** Where it would bring outside text from. The taint itself is recorded when it ends. */
    fetches: maybe.text,
    subagent: maybe.text,
    hazards: maybe.texts,
    files: v.optional(v.array(fileFact)),
    /** Files that a command's words named, and that existed at the time. */
    named: maybe.texts,
    /** Files that a command would move, so that one that was seen stays seen. */
    moves: v.optional(v.array(v.object({ from: text, to: text }))),
    /** Those of `files` and `named` that are secret by what they hold, as an `.npmrc` with a token is. */
    tokens: maybe.texts,
    /** Where the paths in `files` and `named` really lead, for those with a link in them. */
    links: v.optional(v.record(text, text)),
    /** The commands of a line. Today's list decides which of them are checks. */
    steps: v.optional(v.array(stepFact)),
    /** The tree just before the call. */
    snapshot: maybe.text,
  }),

  result: v.object({
    at: time,
    id: text,
    status: v.picklist(['ok', 'failed', 'rejected', 'interrupted', 'background']),
    exit: maybe.number,
    ms: maybe.number,
    /** Existing files from which a search printed a match. */
    matched: maybe.texts,
    /** Files that the command's words named, and that existed only once it had run. */
    named: maybe.texts,
    /** Secret files of which a value was in the output. */
    shown: maybe.texts,
    /** Secret files that the kernel saw opened while the call ran. */
    opened: maybe.texts,
    /** The exit of each of the call's `steps`, by index, where tori saw it. */
    exits: v.optional(v.array(v.nullable(number))),
  }),

  /** What an agent without hooks did with files in its own process. The whole turn is the window. */
  access: v.object({
    at: time,
    /** Files that it read, leaving out an edit's own read. It has seen them. */
    read: maybe.texts,
    /** Secret files that the kernel saw opened, and those of which a value was on its screen. */
    opened: maybe.texts,
    shown: maybe.texts,
  }),

  /** What changed in the tree while a call ran. Without `id`, the whole turn was the window, which is weaker evidence. */
  change: v.object({
    at: time,
    id: maybe.text,
    /** The agent's own reads could not be seen, so nothing can be said of whether it edited blind. */
    readsUnseen: v.optional(v.literal(true)),
    /** The call had ended, and a process that it left running wrote these. */
    late: v.optional(v.literal(true)),
    /** The snapshots on either side. */
    before: text,
    after: text,
    files: v.array(v.object({ path: text, change: v.picklist(['added', 'modified', 'deleted']), ignored: maybe.flag })),
  }),

  'turn-end': v.object({ at: time, interrupted: maybe.flag }),
  /** The call `id` brought outside text to the model. */
  taint: v.object({ at: time, id: text, source: text }),
  untaint: v.object({ at: time }),
  /** The agent's context was cleared, so it has seen no file. */
  cleared: v.object({ at: time }),
  /** Something that the person should know about what was recorded. */
  note: v.object({ at: time, text }),
  exit: v.object({ at: time, code: number }),
};

type Records = { [Type in keyof typeof RECORDS]: { type: Type } & v.InferOutput<(typeof RECORDS)[Type]> };

export type JournalRecord = Records[keyof Records];
export type SessionRecord = Records['session'];
export type RunRecord = Records['run'];
export type TurnRecord = Records['turn'];
export type CallRecord = Records['call'];
export type ResultRecord = Records['result'];
export type AccessRecord = Records['access'];
export type ChangeRecord = Records['change'];
export type Decision = v.InferOutput<typeof decision>;
export type FileFact = v.InferOutput<typeof fileFact>;
export type StepFact = v.InferOutput<typeof stepFact>;
