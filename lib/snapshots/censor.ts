// Keeps secrets out of diffs. It learns them from the snapshots too, since the file may be gone from the disk.
import { entriesInFile } from '../secrets/extract.ts';
import { isSecretFile, mayHoldToken } from '../secrets/files.ts';
import { hasToken } from '../secrets/find.ts';
import { openSecrets, type Secrets } from '../secrets/values.ts';
import { loadSettings } from '../settings/settings.ts';
import type { Value } from './changes.ts';
import { toText } from './raw-path.ts';
import type { Store } from './store.ts';
import { readListing, type Entry, type Roots } from './tree.ts';

const MOST_SECRET_BYTES = 256 * 1024;

export class Censor {
  private readonly patterns = loadSettings().secretWatch.patterns;
  private readonly secrets: Secrets;
  private readonly visited = new Set<string>();
  /** The contents of secret files, which stay secret when copied or moved. */
  private readonly hidden = new Set<string>();

  constructor(root: string) {
    this.secrets = openSecrets({ root, env: process.env, patterns: () => this.patterns });
  }

  learn(store: Store, roots: Roots): void {
    for (const [root, entry] of Object.entries(roots)) this.visit(store, toText(root), entry);
  }

  hides(file: string, versions: Value[]): boolean {
    return (
      isSecretFile(file, this.patterns) || versions.some((each) => each?.kind === 'file' && this.hidden.has(each.id))
    );
  }

  redact(text: string): string {
    return this.secrets.redact(text);
  }

  private visit(store: Store, file: string, entry: Entry | undefined): void {
    if (entry?.kind === 'folder' && !entry.git && !this.visited.has(file + entry.id)) {
      for (const [name, child] of readListing(store, entry)) this.visit(store, `${file}/${toText(name)}`, child);
      this.visited.add(file + entry.id);
    }
    if (entry?.kind !== 'file' || entry.size === 0) return;
    const named = isSecretFile(file, this.patterns);
    if (!named && !mayHoldToken(file)) return;
    const text = entry.size <= MOST_SECRET_BYTES ? store.read(entry.id).toString() : '';
    if (!named && !hasToken(file, text)) return;
    this.hidden.add(entry.id);
    this.secrets.vault.add(entriesInFile(file, text), file);
  }
}
