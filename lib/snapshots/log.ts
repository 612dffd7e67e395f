// The list of snapshots. Each run of tori appends to a log of its own, and holds a lock on it while it lives.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { namesIn, statOf } from '../files.ts';
import { birthsOf } from '../stored/places.ts';
import type { Project } from '../trust/project.ts';
import { isHeld, lock } from './lock.ts';
import { type Claim, type Header, type Line, parseLog } from './log-lines.ts';
import type { SecretPlace } from './secret-places.ts';
import { inFolder, using, type Store } from './store.ts';
import { isStored, TreeReader, type Entry, type Roots } from './tree.ts';

export type { Claim };

export interface Snapshot {
  id: string;
  log: Log;
  at: number;
  session: string;
  /** Whether a turn starts with it. */
  turn: boolean;
  roots: Roots;
  /** Which of the differences from the snapshot before are the session's, and since when it could have made them. */
  claim?: Claim;
  since: number;
}

export interface Log {
  id: string;
  store: Store;
  file: string;
  project: Project;
  /** Written by `tori undo`, not by a session. */
  undo: boolean;
  snapshots: Snapshot[];
  secrets: SecretPlace[];
  /** A claim that was in force when the log ends: a call is running, or tori was killed during one. */
  open?: { claim: Claim; since: number };
}

export class LogWriter {
  private claimed: string | undefined;

  private constructor(
    readonly id: string,
    private readonly descriptor: number,
    private count: number,
  ) {}

  static create(store: Store, project: Project, undo?: true): LogWriter {
    const id = randomBytes(4).toString('hex');
    const file = fileOf(store, id);
    const log = new LogWriter(
      id,
      inFolder(file, () => fs.openSync(file, 'ax', 0o600)),
      0,
    );
    lock(log.descriptor, 'exclusive', 1000);
    log.append({
      type: 'log',
      at: Date.now(),
      project,
      births: birthsOf([project.root, project.main, project.id]),
      undo,
    });
    return log;
  }

  /** Goes on with a log whose first writer has stopped, and still holds the lock. */
  static resume({ id, file, snapshots }: Log): LogWriter {
    return new LogWriter(id, fs.openSync(file, fs.constants.O_WRONLY | fs.constants.O_APPEND), snapshots.length);
  }

  /** Returns the snapshot's id. */
  snapshot(roots: Roots, session: string, turn?: true): string {
    this.append({ type: 'snapshot', at: Date.now(), number: this.count + 1, session, turn, roots });
    return snapshotId(this.id, ++this.count);
  }

  claim(claim: Claim | undefined): void {
    const text = JSON.stringify(claim);
    if (text !== this.claimed) this.append({ type: 'claim', at: Date.now(), claim });
    this.claimed = text;
  }

  secrets(places: SecretPlace[]): void {
    if (places.length > 0) this.append({ type: 'secrets', at: Date.now(), places });
  }

  /** Moves the file's time, which after a kill tells how long the last call can have run. */
  beat(): void {
    fs.futimesSync(this.descriptor, new Date(), new Date());
  }

  isDeleted(): boolean {
    return fs.fstatSync(this.descriptor).nlink === 0;
  }

  close(): void {
    fs.closeSync(this.descriptor);
  }

  /** The line break comes first, so that a line cut short by a full disk spoils no other. */
  private append(line: Header | Line): void {
    fs.writeFileSync(this.descriptor, `\n${JSON.stringify(line)}`);
  }
}

/** Snapshots are numbered from 1 within their log. */
function snapshotId(logId: string, number: number): string {
  return `${logId}-${number}`;
}

export function logIds(store: Store): string[] {
  return namesIn(`${store.folder}/logs`).map((name) => name.replace('.jsonl', ''));
}

export function fileOf(store: Store, logId: string): string {
  return `${store.folder}/logs/${logId}.jsonl`;
}

export function readLogs(store: Store): Log[] {
  return logIds(store).flatMap((id) => readLog(store, id) ?? []);
}

export function readLog(store: Store, id: string): Log | undefined {
  const file = fileOf(store, id);
  const parsed = statOf(file) && parseLog(file, fs.readFileSync(file, 'utf8'));
  if (!parsed) return undefined;
  const { header, lines } = parsed;
  const log: Log = { id, store, file, project: header.project, undo: header.undo ?? false, snapshots: [], secrets: [] };
  const { snapshots } = log;
  let latest = header.at;
  for (const line of lines) {
    // Time orders everything from here on, so it must not run backwards where the clock was set back.
    line.at = latest = Math.max(line.at, latest);
    if (line.type === 'snapshot') {
      const { at, number = snapshots.length + 1, session, turn = false, roots } = line;
      const since = Math.max(log.open?.since ?? 0, snapshots.at(-1)?.at ?? 0);
      snapshots.push({
        id: snapshotId(id, number),
        log,
        at,
        session,
        turn,
        roots,
        claim: log.open?.claim,
        since,
      });
    } else if (line.type === 'secrets') for (const place of line.places) log.secrets.push(place);
    else if (line.type === 'claim') {
      const start = line.back ? snapshots.findLastIndex(({ turn }) => turn) : Infinity;
      for (const snapshot of snapshots.slice(start + 1)) snapshot.claim = line.claim;
      log.open = line.claim && { claim: line.claim, since: line.back ? 0 : (log.open?.since ?? line.at) };
    }
  }
  return log;
}

/** Only the project of a log, without reading the rest. */
export function projectOf(store: Store, logId: string): Project | undefined {
  const bytes = Buffer.alloc(32 * 1024);
  const length = using(fs.openSync(fileOf(store, logId), 'r'), (descriptor) => fs.readSync(descriptor, bytes));
  return parseLog(fileOf(store, logId), bytes.toString('utf8', 0, length).split('\n', 2).join('\n'))?.header.project;
}

export function isLive(log: Log): boolean {
  return isHeld(log.file);
}

/** The newest stored picture of a raw path, whose stamps spare a first scan from reading every file. */
export function latestEntry(store: Store, path: string): Entry | undefined {
  const ids = logIds(store).map((id) => ({ id, at: Number(statOf(fileOf(store, id))?.mtimeMs ?? 0) }));
  for (const { id } of ids.sort((a, b) => b.at - a.at).slice(0, 50)) {
    const roots = readLog(store, id)?.snapshots.at(-1)?.roots;
    const entry = roots && isStored(store, roots) ? new TreeReader(store).at(roots, path) : undefined;
    if (entry?.kind === 'folder') return entry;
  }
  return undefined;
}
