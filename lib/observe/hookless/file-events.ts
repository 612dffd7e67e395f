// Feeds the project's file events to a FileStory. Linux only; elsewhere the story stays empty.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { codeOf, messageOf } from '../../errors.ts';
import { whenReadable } from '../../libc.ts';
import { processOf } from '../../processes/table.ts';
import { isOwnFolder, listFolder } from '../../secrets/find.ts';
import { IN, type Inotify, openInotify } from '../inotify.ts';
import { FileStory } from './file-story.ts';
import { Writer } from './file-writer.ts';

const IS_FOLDER = 0x40000000;
const WRITES = IN.MODIFY | IN.MOVED_FROM | IN.MOVED_TO | IN.CREATE | IN.DELETE | IN.ATTRIB;
const MASK = WRITES | IN.OPEN | IN.CLOSE_NOWRITE | IN.ONLYDIR | IN.DONT_FOLLOW | IN.EXCL_UNLINK;
const MOST_FOLDERS = 20_000;
/** A search can fill the kernel's queue in moments. A build cannot, and would feel each waking. */
const PAUSE_MS = { usual: 10, inLongCall: 50 };
const LONG_CALL_MS = 100;
const DOUBT = 'Changes are still recorded, but edits made without reading are not marked.';

export class FileEvents {
  readonly story = new FileStory();
  /** How many calls there have been, events that change a file, and among those, events that fill one. */
  readonly tally = { calls: 0, writes: 0, fills: 0 };
  lull: { stirred(): void; hasReadNothing(): boolean } | undefined;
  private inotify: Inotify | undefined;
  private stopFollowing: (() => void) | undefined;
  private readonly folders = new Map<number, string>();
  /** The call that holds each marker. */
  private readonly holds = new Map<string, string>();
  private agent: Writer | undefined;
  private heldAt = 0;
  private markers = -1;
  private full = false;
  private overflowed = false;
  /** Of tori's own pieces of work, how many may read any file, and how many only what has changed. */
  private readonly asides = { any: 0, changed: 0 };

  constructor(
    private readonly markerFolder: string,
    private readonly note: (text: string) => void,
  ) {}

  /** Whether every read in the project so far has been seen. */
  get seesReads(): boolean {
    return this.markers >= 0 && !this.full && !this.overflowed;
  }

  /** Whether a call is running. */
  get isHeld(): boolean {
    return this.holds.size > 0;
  }

  start(root: string): void {
    try {
      this.inotify = openInotify();
      if (!this.inotify) return;
      mkdirSync(this.markerFolder, { mode: 0o700 });
      this.markers = this.inotify.add(this.markerFolder, IN.CLOSE_NOWRITE);
    } catch (error) {
      return this.note(`The agent's reads cannot be seen (${messageOf(error)}). ${DOUBT}`);
    }
    this.watchTree(root);
    this.follow(this.inotify.descriptor);
  }

  /**
   * Lays file events on the call, and gives a file for its process to hold open. The closing of that file is queued
   * before the agent can learn that the process has ended, so no event of the agent's is taken for the call's.
   * `pid` is given where the agent itself started the process.
   */
  hold(call: string, pid?: number): string | undefined {
    if (this.markers < 0) return undefined;
    this.drain();
    this.story.callStarted(call);
    const agent = pid && processOf(pid)?.parent;
    this.agent = agent ? new Writer(agent) : undefined;
    const name = String(++this.tally.calls);
    this.holds.set(name, call);
    this.heldAt = performance.now();
    writeFileSync(path.join(this.markerFolder, name), '', { mode: 0o600 });
    return path.join(this.markerFolder, name);
  }

  /** For a call whose marker outlives it in the background. Without an id, for every call. */
  callEnded(id?: string): void {
    this.drain();
    for (const [name, call] of this.holds) if (id === undefined || call === id) this.release(name);
  }

  /** Leaves out the reads made during tori's own work. */
  async aside<Result>(work: () => Promise<Result>, reads: 'any' | 'changed' = 'any'): Promise<Result> {
    this.drain();
    this.asides[reads]++;
    try {
      return await work();
    } finally {
      this.drain();
      this.asides[reads]--;
    }
  }

  /** Gives the number of events. */
  drain(): number {
    const at = performance.now();
    const { writes } = this.tally;
    let events = this.inotify?.drain() ?? [];
    const agentWrote = this.isHeld && this.agent?.hasWritten();
    if (agentWrote) events = events.concat(this.inotify?.drain() ?? []);
    // After a call's end, the agent's writes are known to be its own, and explain what it has written.
    const callEnded = events.some(({ watch }) => watch === this.markers);
    const byAgent = agentWrote === true && !callEnded;
    const byPerson = events.some(({ mask }) => mask === IN.CLOSE_NOWRITE) && this.lull?.hasReadNothing();
    for (const { watch, mask, name } of events) {
      if (mask & IN.Q_OVERFLOW && !this.overflowed) {
        this.overflowed = true;
        this.note(`Files were opened faster than the kernel could report. ${DOUBT}`);
      }
      if (mask & IN.IGNORED) this.folders.delete(watch);
      if (watch === this.markers) this.release(name);
      const folder = this.folders.get(watch);
      if (folder === undefined || !name || (mask & IS_FOLDER && !(mask & WRITES))) continue;
      const file = `${folder}/${Buffer.from(name, 'latin1').toString()}`;
      if (mask & WRITES) this.tally.writes++;
      if (mask & IN.MODIFY) this.tally.fills++;
      if (mask & WRITES) this.story.wrote(file, at, byAgent);
      else if (mask & IN.CLOSE_NOWRITE) this.story.read(file, at, byPerson);
      else if (!this.isOwnRead(file)) this.story.opened(file);
      if (mask & IS_FOLDER && mask & (IN.CREATE | IN.MOVED_TO) && isOwnFolder(name)) this.watchTree(file);
    }
    if (this.tally.writes > writes || callEnded) this.lull?.stirred();
    return events.length;
  }

  close(): void {
    this.stopFollowing?.();
    this.inotify?.close();
    this.inotify = undefined;
  }

  private isOwnRead(file: string): boolean {
    return this.asides.any > 0 || (this.asides.changed > 0 && this.story.wasWritten(file));
  }

  private release(marker: string): void {
    const call = this.holds.get(marker);
    if (call === undefined) return;
    this.holds.delete(marker);
    rmSync(path.join(this.markerFolder, marker), { force: true });
    if (![...this.holds.values()].includes(call)) this.story.callEnded(call);
  }

  /** Costs nothing while nothing happens, and takes events in batches while much does. */
  private follow(descriptor: number): void {
    const stop = whenReadable(descriptor, () => (stop(), take()));
    this.stopFollowing = stop;
    const take = (): void => {
      if (this.drain() === 0) return this.follow(descriptor);
      const isLongCall = this.isHeld && performance.now() - this.heldAt > LONG_CALL_MS;
      const timer = setTimeout(take, isLongCall ? PAUSE_MS.inLongCall : PAUSE_MS.usual).unref();
      this.stopFollowing = () => clearTimeout(timer);
    };
  }

  private watchTree(top: string): void {
    // Listing comes first, since listing a watched folder would itself fill the queue.
    const found = [top];
    for (const folder of found)
      if (found.length <= MOST_FOLDERS && !this.full) found.push(...listFolder(folder).folders);
    for (const folder of found) {
      if (this.full) return;
      try {
        if (this.folders.size >= MOST_FOLDERS) throw new Error(`it has over ${MOST_FOLDERS} folders`);
        if (this.inotify) this.folders.set(this.inotify.add(folder, MASK), folder);
      } catch (error) {
        if (['ENOENT', 'ENOTDIR', 'EACCES', 'ENAMETOOLONG'].includes(codeOf(error) ?? '')) continue;
        const why = codeOf(error) === 'ENOSPC' ? 'fs.inotify.max_user_watches is used up' : messageOf(error);
        this.note(`Reads are seen in only part of the project: ${why}. ${DOUBT}`);
        this.full = true;
      }
    }
  }
}
