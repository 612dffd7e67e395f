// What a session does differently for an agent without hooks.
import type { WatchKind } from '../observe/hookless/start.ts';
import { type Family, objectsToChild } from './children.ts';
import type { Call } from './events.ts';
import type { Parts } from './parts.ts';
import type { ChangeRecord, JournalRecord } from './records.ts';

/** What was seen beneath an agent that reports nothing itself. */
export interface Witness {
  /** The call that last wrote the file. Undefined is the agent's own process. `during` was running then. */
  authorOf(file: string, during?: string): string | undefined;
  seesReads(): boolean;
}

export interface Unhooked {
  /** The watch that the person asked for. */
  watch?: WatchKind;
  /** From now on the whole turn is the window for changes. */
  begin(witness: Witness): void;
  /** Settles once every event so far has been dealt with. */
  settled(): Promise<void>;
  /** Whether a program started by a call, or without `family` by the launch chain, needs the gate after all. */
  objects(child: Call, family?: Family): Promise<boolean>;
  /** Records the files that the agent itself has read, and the secret files opened between calls. */
  accessed(read: string[]): void;
  note(text: string): void;
}

export function unhooked(parts: Parts, meanwhile: (work: () => unknown) => void, watch?: WatchKind): Unhooked {
  return {
    watch,
    begin: (witness) => void (parts.witness = witness),
    settled: () => parts.inOrder(() => {}),
    objects: (child, family) => objectsToChild(child, family, parts),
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
    const author = authorOf(file.path, record.id);
    (groups.get(author) ?? groups.set(author, []).get(author))?.push(file);
  }
  const commands = [...groups].flatMap(([id, files]) => (id === undefined ? [] : { ...record, id, files }));
  if (commands.length > 0 && !groups.has(undefined)) return commands;
  return [...commands, { ...record, files: groups.get(undefined) ?? [], readsUnseen: !seesReads() || undefined }];
}
