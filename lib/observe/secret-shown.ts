// Which secret files had a value on the terminal of an agent without hooks. The relay only hands its bytes over.
import { stripVTControlCharacters } from 'node:util';
import type { Secrets } from '../secrets/values.ts';

const BATCH = 64 * 1024;
/** Searched twice, for a value that lies across two batches. */
const OVERLAP = 1024;
/** Past this much between two calls it is a flood, which must not be slowed. */
const CAREFUL_BYTES = 2 * 2 ** 20;

export class SecretsShown {
  private readonly found = new Set<string>();
  private unread = '';
  private searched = 0;

  constructor(private readonly secrets: Pick<Secrets, 'shownIn'>) {}

  /** One character a byte. */
  push(bytes: string): void {
    this.unread += bytes;
    if (this.unread.length < BATCH) return;
    this.search();
    this.unread = this.unread.slice(-OVERLAP);
  }

  /** The files since the last time. */
  take(): string[] {
    if (this.unread) this.search();
    const files = [...this.found];
    this.found.clear();
    [this.unread, this.searched] = ['', 0];
    return files;
  }

  private search(): void {
    const hurried = this.searched > CAREFUL_BYTES;
    const text = hurried ? this.unread : stripVTControlCharacters(Buffer.from(this.unread, 'latin1').toString());
    this.searched += this.unread.length;
    for (const file of this.secrets.shownIn(text, hurried)) this.found.add(file);
  }
}
