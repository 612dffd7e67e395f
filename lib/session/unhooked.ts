// What a session does differently for an agent without hooks.
import { judge } from '../gate/judge.ts';
import type { WatchKind } from '../observe/hookless/start.ts';
import { analyseCall } from '../shell/analyse.ts';
import type { CallClass, Hazard } from '../shell/facts.ts';
import type { Call } from './events.ts';
import type { Parts } from './parts.ts';
import type { ChangeRecord, JournalRecord } from './records.ts';

/** What was seen beneath an agent that reports nothing itself. */
export interface Witness {
  /** The call that last wrote the file. Undefined is the agent's own process. */
  authorOf(file: string): string | undefined;
  seesReads(): boolean;
}

export interface Unhooked {
  /** The watch that the person asked for. */
  watch?: WatchKind;
  /** From now on the whole turn is the window for changes. */
  begin(witness: Witness): void;
  /** Settles once every event so far has been dealt with. */
  settled(): Promise<void>;
  /** Whether a program started by these calls, or with none by the launch chain, needs the gate after all. */
  objects(child: Call, parents: Call[]): Promise<boolean>;
  /** Records the files that the agent itself has read, and the secret files opened between calls. */
  accessed(read: string[]): void;
  note(text: string): void;
}

const EVERY_CLASS = new Set<CallClass>(['read', 'net', 'write', 'exec']);

export function unhooked(parts: Parts, meanwhile: (work: () => unknown) => void, watch?: WatchKind): Unhooked {
  const weigh = (call: Call): ReturnType<typeof judge> => {
    const surroundings = parts.surroundings(call.cwd);
    const court = { surroundings, secrets: parts.secrets, uncovered: () => undefined };
    return judge(call, analyseCall(call, surroundings), [], court, { allowed: EVERY_CLASS });
  };
  const approved = new WeakMap<Call, Set<string>>();
  const approvedIn = async (call: Call): Promise<Set<string>> => {
    if (!approved.has(call)) approved.set(call, new Set((await weigh(call)).hazards.map(topicOf)));
    return approved.get(call) ?? new Set();
  };

  return {
    watch,
    begin: (witness) => void (parts.witness = witness),
    settled: () => parts.inOrder(() => {}),
    async objects(child, parents) {
      const { decision, asks } = await weigh(child);
      // The person chose the launch chain, so its own code needs no trust.
      const kinds = parents.length > 0 ? ['outward', 'untrusted'] : ['outward'];
      const topics = asks.flatMap(({ hazard }) => (hazard && kinds.includes(hazard.kind) ? topicOf(hazard) : []));
      if (decision === 'deny' || topics.length === 0) return decision === 'deny';
      const known = await Promise.all(parents.map(approvedIn));
      return topics.some((topic) => !known.some((each) => each.has(topic)));
    },
    accessed(read) {
      const opened = parts.observers.takeOpened();
      if (read.length + opened.length > 0) meanwhile(() => parts.log.record({ type: 'access', read, opened }));
    },
    note: (text) => meanwhile(() => parts.log.record({ type: 'note', text })),
  };
}

/** One record for each author, the agent's own writes last. */
export function byAuthor(record: JournalRecord, witness: Witness | undefined): JournalRecord[] {
  if (!witness || record.type !== 'change') return [record];
  const { authorOf, seesReads } = witness;
  const groups = new Map<string | undefined, ChangeRecord['files']>();
  for (const file of record.files) {
    const author = authorOf(file.path);
    (groups.get(author) ?? groups.set(author, []).get(author))?.push(file);
  }
  const commands = [...groups].flatMap(([id, files]) => (id === undefined ? [] : { ...record, id, files }));
  if (commands.length > 0 && !groups.has(undefined)) return commands;
  return [...commands, { ...record, files: groups.get(undefined) ?? [], readsUnseen: !seesReads() || undefined }];
}

/** An answer about a command also holds for the same thing in its children, which see variables and wrappers resolved. */
function topicOf({ id, kind }: Hazard): string {
  return kind === 'untrusted' ? kind : id.startsWith('secret') ? 'secret' : id;
}
