// Worktrees share one git directory, so a snapshot of one sees the others' commits too.
import path from 'node:path';
import { isWithin } from '../paths.ts';
import type { Project } from '../trust/project.ts';
import type { Item } from './changes.ts';
import { toRaw } from './raw-path.ts';
import { readListing, type Roots, type TreeReader } from './tree.ts';

const SHARED_FILES = /^(config|shallow|(hooks|info|worktrees)(\/.*)?)$/;

/** Tells whether something belongs to a worktree outside this one: its HEAD, its index or the branch that it is on. */
export function otherWorktrees(reader: TreeReader, project: Project, states: Roots[]): (item: Item) => boolean {
  const root = toRaw(project.root);
  const common = toRaw(project.commonDir ?? `${project.root}/.git`);
  const isLinked = project.gitDir !== project.commonDir;
  const others = new Set<string>();
  const branches = new Set<string>();

  for (const roots of states) {
    const textAt = (file: string): string => {
      const entry = reader.at(roots, file);
      return entry?.kind === 'file' ? reader.store.read(entry.id).toString('latin1').trimEnd() : '';
    };
    const linked = [...readListing(reader.store, reader.at(roots, `${common}/worktrees`)).keys()]
      .map((name) => `${common}/worktrees/${name}`)
      .filter((gitDir) => gitDir !== toRaw(project.gitDir ?? ''))
      .filter((gitDir) => !isWithin(path.resolve(gitDir, textAt(`${gitDir}/gitdir`) || '/'), root));
    for (const gitDir of linked) others.add(gitDir);
    for (const gitDir of isLinked ? [common, ...linked] : linked) {
      branches.add(textAt(`${gitDir}/HEAD`).replace('ref: ', '')).add(textAt(`${gitDir}/rebase-merge/head-name`));
    }
  }

  return ({ kind, path: file, name = '' }) => {
    if (!isWithin(file, common)) return false;
    if ([...others].some((gitDir) => isWithin(file, gitDir))) return true;
    if (file === common && kind === 'ref' && name !== 'HEAD') return branches.has(name);
    if (!isLinked) return false;
    return file === common ? kind === 'ref' || kind === 'staged' : !SHARED_FILES.test(file.slice(common.length + 1));
  };
}
