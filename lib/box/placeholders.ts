// A sandbox guards a missing path by mounting over an empty stand-in. Git must not see those, and none may stay.
import fs from 'node:fs';
import path from 'node:path';
import type { Environment, Sandbox } from '../agents/adapter.ts';
import { namesIn, statOf, textOf } from '../files.ts';
import { formatConfig } from '../git/config-syntax.ts';
import { literal } from '../git/restrictions.ts';
import { isWithin } from '../paths.ts';
import { listRuns } from '../runs/folders.ts';
import { excludesFileOf } from '../snapshots/ignore.ts';
import { findProject, type Project } from '../trust/project.ts';

export class Placeholders {
  private readonly folders = new Set<string>();
  /** Paths at which the person has nothing. */
  private readonly vacant = new Set<string>();
  private readonly excludes: string;
  private readonly ownExcludes: string;
  private written: string | undefined;

  constructor(
    private readonly names: Sandbox['placeholders'],
    private readonly project: Project,
    private readonly runFolder: string,
  ) {
    this.excludes = path.join(runFolder, 'box-excludes');
    this.ownExcludes = textOf(excludesFileOf(project)) ?? '';
    for (const folder of [project.gitDir, project.commonDir]) if (folder) this.note(folder, names.git);
    if (project.main !== project.root) this.note(project.main, names.mainTree ?? []);
  }

  /** A command may next run in this folder. */
  enter(cwd: string): void {
    const { root } = this.project;
    for (const folder of [root, cwd]) {
      if (!this.folders.has(folder) && isWithin(folder, root)) this.note(folder, this.names.tree);
    }
    // What the agent has really written at such a path is for git to see.
    const unseen = [...this.vacant].filter((file) => isWithin(file, root) && !holdsAnything(file));
    const patterns = unseen.map((file) => literal(file.slice(root.length)));
    const text = [this.ownExcludes, ...patterns, ''].join('\n');
    if (text !== this.written) fs.writeFileSync(this.excludes, (this.written = text), { mode: 0o600 });
  }

  /** Variables by which git, in this repository alone, ignores them. */
  gitVariables(env: Environment): Environment {
    const { gitDir } = this.project;
    if (!gitDir) return {};
    const config = path.join(this.runFolder, 'box.gitconfig');
    fs.writeFileSync(config, formatConfig([{ key: 'core.excludesfile', value: this.excludes }]), { mode: 0o600 });
    const count = Number(env.GIT_CONFIG_COUNT) || 0;
    return {
      GIT_CONFIG_COUNT: `${count + 1}`,
      [`GIT_CONFIG_KEY_${count}`]: `includeif.gitdir:${literal(gitDir)}.path`,
      [`GIT_CONFIG_VALUE_${count}`]: config,
    };
  }

  /** Removing one would take the guard off another box's command, so the last box to use a folder clears it. */
  sweep(): void {
    for (const file of [...this.vacant].sort().reverse()) {
      if (!fs.existsSync(file) || holdsAnything(file) || this.isShared(file)) continue;
      fs.rmSync(file, { recursive: true, force: true });
    }
  }

  private note(folder: string, names: string[]): void {
    this.folders.add(folder);
    for (const file of names.map((name) => path.join(folder, name))) {
      const stats = statOf(file, { follow: false });
      // One that a killed sandbox has left is an empty file that nobody may write.
      const isLeftOver = stats?.isFile() && (stats.mode & 0o222n) === 0n;
      if (!stats || (!holdsAnything(file) && (isLeftOver || this.isShared(file)))) this.vacant.add(file);
    }
  }

  private isShared(file: string): boolean {
    const { id, root } = this.project;
    const others = listRuns().filter(({ boxed, folder }) => boxed && folder !== this.runFolder);
    return others.some(
      ({ project }) =>
        project === root || ((!isWithin(file, root) || isWithin(file, id)) && findProject(project).id === id),
    );
  }
}

export function holdsAnything(file: string): boolean {
  const stats = statOf(file, { follow: false });
  if (!stats?.isDirectory()) return stats !== undefined && stats.size > 0n;
  return namesIn(file).some((name) => holdsAnything(path.join(file, name)));
}
