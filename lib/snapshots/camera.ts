// Keeps the stored picture of one working tree current, looking only where the watcher saw something happen.
import fs from 'node:fs';
import { statOf } from '../files.ts';
import type { TreeWatcher } from '../observe/tree-watcher.ts';
import { isWithin } from '../paths.ts';
import type { Project } from '../trust/project.ts';
import { latestEntry } from './log.ts';
import { toRaw } from './raw-path.ts';
import { loadLimits, rootsOf, Rules } from './rules.ts';
import { Scanner, type ScanHooks, type Suspects } from './scanner.ts';
import { MissingObject, Store } from './store.ts';
import { isStored, weightOf, type Roots } from './tree.ts';

const CHANGES_RULES = /\/(\.gitignore|\.git|index|info\/exclude)$/;

export class Camera {
  readonly store: Store;
  readonly rules: Rules;
  readonly scanner: Scanner;
  private readonly rootPaths: string[];
  private roots: Roots | undefined;
  private identity = '';
  /** Paths still to be looked at, or undefined for all of them. */
  private pending: string[] | undefined;
  private doubted: string[] = [];

  /** Without a watcher, each look is a full scan. */
  constructor(
    readonly project: Project,
    private readonly watcher?: TreeWatcher,
    hooks: Partial<ScanHooks> = {},
    store: Store = Store.of(project),
  ) {
    this.store = store;
    this.rules = new Rules(project);
    this.scanner = new Scanner(store, this.rules, {
      entering: (folder) => watcher?.watch(folder),
      reading: (_file, read) => read(),
      working() {},
      ...hooks,
    });
    this.rootPaths = rootsOf(project).map(toRaw);
  }

  /** Makes the next look read a raw path again, whatever the watcher and the file's times say. */
  suspect(file: string): void {
    this.pending?.push(file);
    this.doubted.push(file);
  }

  /** The tree now, or the same object as last time if nothing differs. `keep` runs before anyone can prune it. */
  look(keep?: (roots: Roots) => void): Roots {
    this.collect();
    if (this.roots && this.pending?.length === 0 && this.scanner.hardLinked.size === 0) {
      keep?.(this.roots);
      return this.roots;
    }
    return this.store.locked('shared', () => {
      const roots = this.refresh();
      keep?.(roots);
      return roots;
    });
  }

  private collect(): void {
    const changed = this.watcher?.changed();
    // A folder that is someone's working directory reports nothing when it is deleted and made again.
    const identity = rootsOf(this.project)
      .map((root) => statOf(root)?.ino)
      .join();
    const limits = loadLimits();
    if (this.roots && !isStored(this.store, this.roots)) this.forget();
    const same = identity === this.identity && JSON.stringify(limits) === JSON.stringify(this.rules.limits);
    this.pending = changed && same ? this.pending?.concat(changed) : undefined;
    [this.identity, this.rules.limits] = [identity, limits];
  }

  private refresh(): Roots {
    try {
      this.roots = this.scan(
        this.roots ?? Object.fromEntries(this.rootPaths.map((root) => [root, latestEntry(this.store, root)])),
      );
    } catch (error) {
      if (!(error instanceof MissingObject)) throw error;
      this.forget();
      this.roots = this.scan({});
    }
    [this.pending, this.doubted] = [[], []];
    this.scanner.doubtStore = false;
    return this.roots;
  }

  private forget(): void {
    this.roots = this.pending = undefined;
    this.scanner.doubtStore = true;
  }

  private scan(old: Roots): Roots {
    const { scanner, pending } = this;
    const { bavail, bsize } = fs.statfsSync(this.store.folder);
    const held = this.rootPaths.reduce((sum, root) => sum + weightOf(old[root]), 0);
    scanner.room = Math.min(this.rules.limits.snapshotBytes - held, (bavail * bsize) / 2);
    const borderline = pending?.some((file) => CHANGES_RULES.test(file)) ? scanner.borderline : [];
    const hardLinked = [...scanner.hardLinked];
    scanner.hardLinked.clear();

    const roots: Roots = {};
    for (const root of this.rootPaths) {
      const suspects: Suspects = { all: !pending, below: new Map() };
      for (const file of [...(pending ?? this.doubted), ...borderline]) mark(suspects, root, file, true);
      // These are judged by their stamps, so that they are not read again each time.
      for (const file of hardLinked) mark(suspects, root, file, false);
      roots[root] = suspects.all || suspects.below.size > 0 ? scanner.update(root, old[root], suspects) : old[root];
    }
    return this.rootPaths.every((root) => roots[root] === old[root]) && this.roots === old ? old : roots;
  }
}

function mark(top: Suspects, root: string, file: string, all: boolean): void {
  if (!isWithin(file, root)) return;
  let node = top;
  for (const name of file === root ? [] : file.slice(root.length + 1).split('/')) {
    const next = node.below.get(name) ?? { all: false, below: new Map() };
    node.below.set(name, next);
    node = next;
  }
  node.all ||= all;
}
