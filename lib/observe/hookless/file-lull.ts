// While an agent waits at its prompt, the person edits. The kernel does not say who wrote a file, but it counts what each
// process writes: if none of the session's has written a byte, the file's new contents are not the agent's.
// The same goes for reads. Linux only.
import { statOf } from '../../files.ts';
import { isDescendant } from '../../processes/family.ts';
import { latestPid, pidsAfter } from '../../processes/recent.ts';
import { environmentOf, processOf } from '../../processes/table.ts';
import { writtenBy } from '../../processes/writes.ts';
import type { Unhooked } from '../../session/unhooked.ts';
import type { FileEvents } from './file-events.ts';

/** How long the terminal and the files must be still. */
const STILL_MS = 150;

export class Lull {
  private timer: NodeJS.Timeout | undefined;
  private members: number[] = [];
  private scanned = process.pid;
  /** How things stood just before the last snapshot. */
  private began: { counts: string; calls: number; fills: number; writes: number } | undefined;
  private read = '';
  private closed = false;

  constructor(
    private readonly files: FileEvents,
    private readonly unhooked: Unhooked,
    /** It is in the environment of the session's processes. */
    private readonly sign: string,
  ) {
    files.lull = this;
  }

  /** A file has changed, or a call has ended. */
  stirred(): void {
    this.timer?.refresh();
  }

  /** Whether none of the session's processes has read a byte since the lull began. */
  hasReadNothing(): boolean {
    if (this.read !== '' && this.read !== this.counts('read')) this.read = '';
    return this.read !== '';
  }

  /** Without a terminal there is no prompt, and this is never called. */
  printed(): void {
    (this.timer ??= setTimeout(() => void this.settle(), STILL_MS).unref()).refresh();
  }

  /** Records the changes since the lull began as the agent's or as the person's, and begins another. */
  async settle(): Promise<void> {
    const { files, unhooked } = this;
    files.drain();
    if (this.closed || !this.timer || !files.seesReads || files.isHeld) return;
    // What it has read must be on record before what it wrote.
    if (files.tally.writes > (this.began?.writes ?? 0)) unhooked.accessed(files.story.takeRead());
    await files.aside(() => unhooked.sortOut((changed) => this.arePersons(changed)), 'changed');
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.timer);
  }

  private arePersons(changed: string[]): boolean {
    this.files.drain();
    const { began } = this;
    const now = (this.began = { counts: this.counts('all'), ...this.files.tally });
    this.read = this.counts('read');
    const wasIdle = now.counts !== '' && now.counts === began?.counts && now.calls === began.calls;
    // Deleting, moving or emptying a file takes no write.
    return wasIdle && now.fills > began.fills && changed.some((file) => statOf(file)?.size);
  }

  /** Empty where one of them cannot be counted, or none has written yet. */
  private counts(kind: 'all' | 'read'): string {
    const [since, latest] = [this.scanned, latestPid()];
    const isOurs = (pid: number): boolean =>
      isDescendant(pid, process.pid) || environmentOf(pid)?.includes(this.sign) === true;
    this.members = [...new Set([...this.members, ...pidsAfter(since).filter(isOurs)])].filter(
      (pid) => processOf(pid)?.ended === false,
    );
    this.scanned = latest;
    const written = this.members.map((pid) => writtenBy(pid));
    return written.every(({ counted }) => counted) && written.some(({ all }) => all > 0)
      ? String([this.members, written.map((each) => each[kind])])
      : '';
  }
}
