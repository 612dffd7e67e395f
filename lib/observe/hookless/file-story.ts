// Reads the order of file events: who wrote each file, and which files the agent itself really read.
import path from 'node:path';
import { PathMap } from '../../path-map.ts';

/** A read this close before a write to the same file is the edit's own. A model needs longer to answer. */
const OWN_READ_MS = 400;
/** So many files, each this soon after the last, is a search or an index, and shows the model none of them. */
const SEARCH_FILES = 20;
const SEARCH_GAP_MS = 100;

export class FileStory {
  /** The call whose processes are running. The kernel does not say who opened a file, so they get the blame. */
  private call: string | undefined;
  private authors = new PathMap<string | undefined>();
  private reads: { file: string; at: number }[] = [];
  private readonly open = new Set<string>();
  private readonly despiteCall = new Set<string>();
  private written = new PathMap<true>();

  callStarted(id: string): void {
    this.call = id;
    this.despiteCall.clear();
  }

  callEnded(id: string): void {
    if (this.call === id) this.call = undefined;
  }

  /** The open says whose read it is: a process that ends closes its files in no useful order. */
  opened(file: string): void {
    if (this.call === undefined) this.open.add(file);
    else this.open.delete(file);
  }

  read(file: string, at: number, byPerson: boolean = false): void {
    if (this.open.delete(file) && !byPerson && !this.written.has(file)) this.reads.push({ file, at });
  }

  /** `byAgent`: although a call may be running. The rest of that write comes later, and stays the agent's. */
  wrote(file: string, at: number, byAgent: boolean = false): void {
    if (byAgent) this.despiteCall.add(file);
    const author = this.despiteCall.has(file) ? undefined : this.call;
    this.authors.set(file, author);
    if (author === undefined) this.open.delete(file);
    if (author !== undefined || this.written.has(file)) return;
    this.written.set(file, true);
    for (let index = this.reads.length - 1; at - (this.reads[index]?.at ?? -Infinity) <= OWN_READ_MS; index--) {
      if (this.reads[index]?.file === file) return void this.reads.splice(index, 1);
    }
  }

  /** The call that last wrote the file, or made its folder. */
  authorOf(file: string): string | undefined {
    const folder = path.dirname(file);
    return this.authors.has(file) || folder === file ? this.authors.get(file) : this.authorOf(folder);
  }

  wasWritten(file: string): boolean {
    const folder = path.dirname(file);
    return this.authors.has(file) || (folder !== file && this.wasWritten(folder));
  }

  /** The files that the agent has read since the last time. */
  takeRead(): string[] {
    const bursts: Set<string>[] = [];
    this.reads.forEach(({ file, at }, index) => {
      if (at - (this.reads[index - 1]?.at ?? -Infinity) > SEARCH_GAP_MS) bursts.push(new Set());
      bursts.at(-1)?.add(file);
    });
    this.reads = [];
    return [...new Set(bursts.flatMap((files) => (files.size < SEARCH_FILES ? [...files] : [])))];
  }

  get hasWrites(): boolean {
    return this.authors.values().next().done !== true;
  }

  turnEnded(): void {
    this.authors = new PathMap();
    this.open.clear();
    this.written = new PathMap();
  }
}
