// What a session does differently for an agent without hooks.
import type { ChangeRecord, JournalRecord } from '../journal/records.ts';
import type { OpenGround } from '../observe/exec/routine.ts';
import type { Repeats, Start, WatchKind } from '../observe/hookless/start.ts';
import { SecretsShown } from '../observe/secret-shown.ts';
import { isWithin, realPath } from '../paths.ts';
import { type Family, objectsToChild } from './children.ts';
import type { Call } from './events.ts';
import type { Parts } from './parts.ts';
import { openGround, repeatsOf } from './repeats.ts';

/** One changed file with contents tells whose the changes are, and there may be 50,000. */
const SAMPLE_OF_CHANGES = 2000;

/** What was seen beneath an agent that reports nothing itself. */
export interface Witness {
  /** The file that the person started. */
  program?: string;
  /** The call that last wrote the file. Undefined is the agent's own process. `during` was running then. */
  authorOf(file: string, during?: string): string | undefined;
  seesReads(): boolean;
  /** Told when the agent prints on its terminal. */
  printed?(): void;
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
  /** Which other starts the gate would treat like this one. */
  repeatsOf(start: Start): Repeats;
  openGround(): OpenGround;
  /** Records the files that the agent itself has read, the secret files opened between calls, and those shown. */
  accessed(read: string[]): void;
  /** Takes what the agent prints on its terminal, one character a byte. */
  printed(bytes: string): void;
  /** Takes a snapshot. `arePersons` is asked first about the files that differ, which are otherwise the agent's. */
  sortOut(arePersons: (changed: string[]) => boolean): Promise<void>;
  note(text: string): void;
}

export function unhooked(parts: Parts, meanwhile: (work: () => unknown) => void, watch?: WatchKind): Unhooked {
  const terminal = new SecretsShown(parts.secrets);
  let ground: OpenGround | undefined;
  return {
    watch,
    begin(witness) {
      parts.witness = witness;
      if (witness.program) trustPackageOf(witness.program, parts);
    },
    settled: () => parts.inOrder(() => {}),
    objects: (child, family) => objectsToChild(child, family, parts),
    repeatsOf: (start) => repeatsOf(start, parts.project.root),
    openGround: () => (ground ??= openGround(parts.surroundings(parts.project.root))),
    accessed(files) {
      const opened = parts.observers.takeOpened();
      // Only the watch on secret files can tell another tori's read of one from the agent's.
      const read = files.filter((file) => !parts.secrets.vault.files.has(file) || opened.includes(file));
      const shown = terminal.take();
      if (read.length + opened.length + shown.length > 0)
        meanwhile(() => parts.log.record({ type: 'access', read, opened, shown }));
    },
    printed(bytes) {
      if (parts.witness) terminal.push(bytes);
      parts.witness?.printed?.();
    },
    sortOut: (arePersons) =>
      parts.inOrder(async () => parts.keeper.lulled(arePersons(await parts.keeper.changedSince(SAMPLE_OF_CHANGES)))),
    note: (text) => meanwhile(() => parts.log.record({ type: 'note', text })),
  };
}

/** One record for each author, the agent's own writes last. */
export function byAuthor(record: JournalRecord, witness: Witness | undefined): JournalRecord[] {
  if (!witness || record.type !== 'change' || record.late) return [record];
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

/** The person chose the program, so the npm package that it came in needs no trust, unless the project holds it. */
function trustPackageOf(program: string, parts: Parts): void {
  const own = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(realPath(program))?.[0];
  if (!own || isWithin(own, parts.project.root)) return;
  const usual = parts.surroundings;
  parts.surroundings = (cwd) => {
    const world = usual(cwd);
    return { ...world, isTrusted: (folder) => isWithin(folder, own) || world.isTrusted(folder) };
  };
}
