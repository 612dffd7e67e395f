// Keeps secrets out of what is shown of snapshots. It learns them there too, since a file or variable may be gone by now.
import { entriesInFile } from '../secrets/extract.ts';
import { isSecretFile, mayHoldToken } from '../secrets/files.ts';
import { hasToken } from '../secrets/find.ts';
import { openSecrets, type Secrets } from '../secrets/values.ts';
import { loadSettings } from '../settings/settings.ts';
import type { Value } from './changes.ts';
import type { Log } from './log.ts';
import { toText } from './raw-path.ts';
import { textAt } from './secret-places.ts';
import type { Store } from './store.ts';
import { readListing, type Entry, type Roots } from './tree.ts';

const MOST_SECRET_BYTES = 256 * 1024;

const censors = new Map<string, Censor>();

export function censorOf(root: string): Censor {
  return censors.get(root) ?? (censors.set(root, new Censor(root)).get(root) as Censor);
}

export class Censor {
  private readonly patterns = loadSettings().secretWatch.patterns;
  private readonly secrets: Secrets;
  private readonly visited = new Set<string>();
  /** The contents of secret files, which stay secret when copied or moved. */
  private readonly hidden = new Set<string>();

  constructor(root: string) {
    this.secrets = openSecrets({ root });
  }

  learn(store: Store, roots: Roots): void {
    for (const [root, entry] of Object.entries(roots)) this.visit(store, toText(root), entry);
  }

  /** The values that the session knew. */
  learnPlaces({ store, secrets }: Log): void {
    for (const place of secrets.filter((each) => !this.visited.has(String(each)))) {
      this.visited.add(String(place));
      const value = textAt(store, place);
      if (value) this.secrets.vault.finder.add(value);
    }
  }

  hides(file: string, versions: Value[]): boolean {
    return (
      isSecretFile(file, this.patterns) || versions.some((each) => each?.kind === 'file' && this.hidden.has(each.id))
    );
  }

  redact(text: string): string {
    return this.secrets.redact(text);
  }

  redactName(name: string): string {
    return this.secrets.redactName(name);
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
