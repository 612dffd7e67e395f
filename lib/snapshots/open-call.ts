// Which running call each change is laid on. One call may change every file, so little is kept of each.
import type { ChangeRecord } from '../journal/records.ts';
import { claimedBy, signatureOf, type Change } from './changes.ts';
import { fileChange, type FileChange } from './files-changed.ts';
import type { Claim } from './log.ts';

/** Many short records keep every heap small, and never hold up the main thread for long. */
const FILES_PER_RECORD = 500;

export class OpenCall {
  /** What earlier snapshots showed it to have changed: by raw path, the first and last signature. */
  private readonly earlier = new Map<string, string>();
  private movedGit = false;

  constructor(
    readonly claim: Claim,
    /** The snapshot from before it. */
    readonly before: string,
    /** A whole turn has none. */
    readonly author?: Pick<ChangeRecord, 'id' | 'late'>,
  ) {}

  keep(change: Change): void {
    const sides = this.merge(change);
    if (sides) this.earlier.set(change.path, sides.join('\0'));
  }

  /** All that it changed, `last` included, as the files of each record. One is empty if only git's state changed. */
  *finish(last: Iterable<Change>): Generator<FileChange[]> {
    let files: FileChange[] = [];
    for (const [path, [before = '', after = '']] of this.sides(last)) {
      const file = fileChange(path, before, after);
      if (!file) continue;
      if (files.length === FILES_PER_RECORD) {
        yield files;
        files = [];
      }
      files.push(file);
    }
    if (files.length > 0 || this.movedGit) yield files;
  }

  private *sides(last: Iterable<Change>): Generator<[string, string[]]> {
    for (const change of last) {
      const sides = this.merge(change);
      if (!sides) continue;
      this.earlier.delete(change.path);
      yield [change.path, sides];
    }
    for (const [path, sides] of this.earlier) yield [path, sides.split('\0')];
  }

  private merge({ kind, path, before, after }: Change): string[] | undefined {
    this.movedGit ||= kind === 'ref' || kind === 'stash' || kind === 'repository';
    if (kind !== 'file') return undefined;
    return [this.earlier.get(path)?.split('\0')[0] ?? signatureOf(before), signatureOf(after)];
  }
}

/** Lays each change on one of the calls, which are given oldest first. Those of `ending` are passed on instead. */
export function* attribute(changes: Iterable<Change>, calls: OpenCall[], ending?: OpenCall): Generator<Change> {
  if (calls.length === 0) return;
  // A file tool that names the path is better evidence than a command that merely ran at the time.
  const rank = (call: OpenCall): number => (call.claim !== 'all' ? 0 : call === ending ? 1 : 2);
  const ranked = calls.toReversed().sort((a, b) => rank(a) - rank(b));
  const claims = ranked.map(({ claim }) => claimedBy(claim));
  for (const change of changes) {
    const call = ranked[claims.findIndex((covers) => covers(change))];
    if (call && call === ending) yield change;
    else call?.keep(change);
  }
}
