// Puts back refs, stashes, staged files and the objects that they need, by writing git's own files.
import fs from 'node:fs';
import path from 'node:path';
import { ToriError } from '../errors.ts';
import { isGitObject, type Value } from './changes.ts';
import { formatIndex, type IndexEntry } from './git-index.ts';
import { readGit, readIndex } from './git-state.ts';
import { onDisk, toText } from './raw-path.ts';
import type { Restorer } from './restore-files.ts';
import { walk, type Roots, type TreeReader } from './tree.ts';
import type { Action } from './undo-plan.ts';

/** Every `gitDir` is raw and absolute. */
export class GitRestorer {
  private readonly filled = new Set<string>();

  constructor(
    private readonly files: Restorer,
    private readonly reader: TreeReader,
  ) {}

  /** Brings back the objects that a snapshot had and that are gone, as after `git gc --prune=now`. */
  objects(gitDir: string, from: Roots): void {
    const isLinked = this.reader.at(from, `${gitDir}/commondir`) !== undefined;
    const common = isLinked ? path.join(gitDir, '../..') : gitDir;
    const stored = this.reader.at(from, `${common}/objects`);
    if (stored?.kind !== 'folder' || this.filled.has(common + stored.id)) return;
    for (const name of ['objects', 'refs']) this.files.ensureFolder(`${common}/${name}`);
    const objects = [...walk(this.files.store, stored, '')].filter(([name]) => isGitObject(name));
    // Git uses a pack as soon as it sees its index.
    objects.sort(([a], [b]) => Number(a.endsWith('.idx')) - Number(b.endsWith('.idx')));
    for (const [name, entry] of objects) {
      const file = `${common}/objects${name}`;
      if (entry.kind === 'file' && !exists(file)) this.files.put(file, entry);
    }
    this.filled.add(common + stored.id);
  }

  /** Sets a ref, or deletes it when there is no `text`. */
  ref(gitDir: string, name: string, text: string | undefined): void {
    const file = unlocked(`${gitDir}/${name}`);
    // Git leaves `refs/heads/a/` behind once the branch `a/b` is packed or deleted.
    if (isEmptyFolder(file)) this.files.remove(file, true);
    if (text !== undefined) return this.files.putBytes(file, Buffer.from(`${text}\n`, 'latin1'));
    // The packed value goes first, or it would show through for a moment.
    const packed = textOf(unlocked(`${gitDir}/packed-refs`));
    const rest = packed.replace(/^[\da-f]+ (.*)\n(\^.*\n)?/gm, (lines, ref) => (ref === name ? '' : lines));
    if (rest !== packed) this.files.putBytes(`${gitDir}/packed-refs`, Buffer.from(rest, 'latin1'));
    for (const base of [gitDir, `${gitDir}/logs`]) {
      if (statsOf(`${base}/${name}`)?.isFile()) this.files.remove(`${base}/${name}`, false);
      // An empty `refs/heads/a` would stand in the way of a branch `a`.
      for (let parent = path.dirname(name); parent.split('/').length > 2; parent = path.dirname(parent)) {
        if (isEmptyFolder(`${base}/${parent}`)) this.files.remove(`${base}/${parent}`, true);
      }
    }
  }

  stashes(gitDir: string, actions: Action[], now: Roots): void {
    const listIn = (roots: Roots): [string, Value][] => [
      ...(readGit(this.reader, this.reader.at(roots, gitDir), 'stash') ?? []),
    ];
    const list = listIn(now).filter(([id]) => !actions.some(({ item }) => item.name === id));
    const returning = actions
      .filter(({ want }) => want)
      .map((action) => ({ ...action, place: listIn(action.from).findIndex(([id]) => id === action.item.name) }));
    // The last to be dropped goes back first, so that each finds the list as it left it.
    returning.sort((a, b) => b.order - a.order || a.place - b.place);
    for (const { item, want, place } of returning) list.splice(place, 0, [item.name ?? '', want]);

    const lines = list.map(([id, rest], at) => `${list[at - 1]?.[0] ?? '0'.repeat(id.length)} ${id} ${textIn(rest)}\n`);
    this.ref(gitDir, 'refs/stash', list.at(-1)?.[0]);
    if (list.length > 0) this.files.putBytes(`${gitDir}/logs/refs/stash`, Buffer.from(lines.join(''), 'latin1'));
  }

  staged(gitDir: string, actions: Action[]): void {
    const file = unlocked(`${gitDir}/index`);
    const stats = statsOf(file);
    const index = stats && readIndex(fs.readFileSync(onDisk(file)));
    if (stats && !index) throw new ToriError('the index changed its format');
    const replaced = new Set(actions.map(({ item }) => item.name));
    const restored = actions.flatMap(({ item, want }): IndexEntry[] =>
      (textIn(want)?.split(' ') ?? []).map((head) => ({ name: item.name ?? '', head: Buffer.from(head, 'hex') })),
    );
    const kept = index?.entries.filter(({ name }) => !replaced.has(name)) ?? [];
    const hashBytes = index?.hashBytes ?? ((restored[0]?.head.length ?? 0) > 64 ? 32 : 20);
    // Git distrusts the cached stat data of files as new as the index, so the index keeps its time.
    this.files.putBytes(file, formatIndex([...kept, ...restored], hashBytes), stats?.mtime);
  }
}

export function textIn(value: Value): string | undefined {
  return value?.kind === 'text' ? value.text : undefined;
}

function unlocked(file: string): string {
  if (!exists(`${file}.lock`)) return file;
  throw new ToriError(`git holds ${toText(file)}.lock. Let it finish, or remove that file if no git is running`);
}

function exists(file: string): boolean {
  return fs.existsSync(onDisk(file));
}

function statsOf(file: string): fs.Stats | undefined {
  return exists(file) ? fs.statSync(onDisk(file)) : undefined;
}

function isEmptyFolder(file: string): boolean {
  return statsOf(file)?.isDirectory() === true && fs.readdirSync(onDisk(file)).length === 0;
}

function textOf(file: string): string {
  return exists(file) ? fs.readFileSync(onDisk(file), 'latin1') : '';
}
