// Keeps a session's git config in step with the repositories that it reaches, and with the trust store.
import path from 'node:path';
import { stampOf, statOf } from '../files.ts';
import { expandHome, isWithin, realPath } from '../paths.ts';
import { findProject, type Project } from '../trust/project.ts';
import { isTrusted, listProjects, trustFile } from '../trust/store.ts';
import type { Setting } from './config-syntax.ts';
import { lastValue, type OwnConfig, readOwnConfig } from './config.ts';
import { hasRiskyRemote, isTrustedRepository, obstacleIn, pausedProgram } from './inspect.ts';
import { type Invocation, parseInvocation } from './invocation.ts';
import { closed, fixedOverrides, overridesFor } from './overrides.ts';
import type { PersonalConfig } from './personal.ts';
import { givesUp } from './refusals.ts';
import { discover, type Repository, withNested } from './repositories.ts';
import { OWN_HOOKS, type SessionFiles } from './session-files.ts';

/** Git tests every known repository's path each time it starts, so idle ones are forgotten past this number. */
const CROWDED = 100;
const IDLE_MS = 60_000;

/** Only `git rebase` reads this key, and a value that is not a boolean stops it. */
const REBASE_LOCK = {
  key: 'rebase.autosquash',
  value: 'tori: this paused rebase would run a program, and is not trusted',
};

export interface Reached {
  /** The repository's own config, when it is untrusted. */
  config?: OwnConfig;
  /** Why git may not run there at all. */
  obstacle?: string;
}

interface Restriction {
  repository: Repository;
  file: string;
  reached: number;
}

export class Restrictions {
  private readonly restricted = new Map<string, Restriction>();
  private trustStamp: string | undefined;
  private projectTrusted = false;
  private holdsTrusted = false;

  constructor(
    private readonly project: Project,
    private readonly files: SessionFiles,
    private readonly personal: PersonalConfig,
  ) {}

  /** Brings a repository's overrides up to date: for a `run` of git, also those of the ones that it may enter. */
  reach(top: Repository, run?: Invocation): Reached {
    const givingUp = run?.command === 'rebase' && givesUp(run);
    const [first = {}, ...nested] = (run ? withNested([top]) : [top]).map((each) => this.restrict(each, top, givingUp));
    const obstacle = [first, ...nested].find((each) => each.obstacle)?.obstacle;
    const own = this.restricted.get(top.gitDir);
    if (obstacle && own) own.file = this.files.deadEnd();
    return { config: first.config, obstacle };
  }

  /** Writes what git reads. `cloning`: a clone is under way, and it may hold a bare repository. */
  save(cloning: boolean): void {
    const { root } = this.project;
    // Asking git for the person's settings would delay the agent's start. Until the next save, neutral ones stand in.
    const personal = this.trustStamp === undefined ? [] : this.personal();

    const stamp = stampOf(trustFile());
    if (stamp !== this.trustStamp) {
      this.trustStamp = stamp;
      for (const { repository } of [...this.restricted.values()]) this.reach(repository);
      this.projectTrusted = isTrusted(findProject(root));
      const own = discover(root);
      if (own) this.reach(own, parseInvocation(['status'], root));
      this.holdsTrusted = listProjects().some(
        ({ id, path: main, standing }) => standing === 'trusted' && main !== root && isWithin(id, root),
      );
    }
    this.forgetIdle();

    const include = (pattern: string, file: string): Setting => ({
      key: `includeif.gitdir:${pattern}.path`,
      value: file,
    });
    this.files.writeTop([
      ...OWN_HOOKS.flatMap((hook) => [
        { key: `hook.tori-${hook}.event`, value: hook },
        { key: `hook.tori-${hook}.command`, value: this.files.hookCommand(hook) },
      ]),
      // Git ignores this key in a conditional include, so it is all or nothing.
      ...(cloning || !this.projectTrusted ? [{ key: 'safe.barerepository', value: 'explicit' }] : []),
      // A repository that appears inside the project is held back before tori has seen it.
      ...(this.holdsTrusted ? [] : [include(`${literal(root)}/*/**/.git`, this.files.config(this.basics(personal)))]),
      ...[...this.restricted].flatMap(([gitDir, { file }]) =>
        [literal(gitDir), `${literal(gitDir)}/worktrees/*`].map((pattern) => include(pattern, file)),
      ),
    ]);
  }

  private restrict(repository: Repository, top: Repository, givingUp: boolean): Reached {
    const { gitDir } = repository;
    // The project's own folder decides for its git directory, even when `.git` there points at a trusted repository.
    const borrowed = gitDir === this.project.gitDir && this.project.id !== this.project.commonDir;
    if (isTrustedRepository(borrowed ? { gitDir, tree: this.project.root } : repository)) {
      this.restricted.delete(gitDir);
      return {};
    }
    if (!borrowed && repository.tree && isTrustedRepository({ gitDir })) {
      return { obstacle: `the .git in ${repository.tree} points at a repository that does not list it as a worktree` };
    }
    const config = readOwnConfig(gitDir);
    const obstacle = obstacleIn(repository, config);
    const file = obstacle ? this.files.deadEnd() : this.files.config(this.overrides(repository, config, top, givingUp));
    this.restricted.set(gitDir, { repository, file, reached: Date.now() });
    return { config, obstacle };
  }

  private overrides(repository: Repository, { settings }: OwnConfig, top: Repository, givingUp: boolean): Setting[] {
    return [
      ...overridesFor(settings, this.personal(top.gitDir)),
      ...this.basics(this.personal(top.gitDir)),
      ...(hasRiskyRemote(repository, settings) ? [closed('file')] : []),
      ...(!givingUp && pausedProgram(repository.gitDir) ? [REBASE_LOCK] : []),
    ];
  }

  /** tori's hooks take the place of the repository's, so they need not run from the config as well. */
  private basics(personal: Setting[]): Setting[] {
    const hooks = expandHome(lastValue(personal, 'core.hookspath') ?? '');
    return [
      ...fixedOverrides(this.files.hooks(path.isAbsolute(hooks) ? realPath(hooks) : undefined), personal),
      ...OWN_HOOKS.flatMap((hook) => [
        { key: `hook.tori-${hook}.enabled`, value: 'false' },
        { key: `hook.${hook}.enabled`, value: 'true' },
      ]),
    ];
  }

  private forgetIdle(): void {
    for (const [gitDir, { reached }] of this.restricted) {
      if (isWithin(gitDir, this.project.root) || gitDir === this.project.gitDir) continue;
      const idle = this.restricted.size > CROWDED && Date.now() - reached > IDLE_MS;
      if (idle || !statOf(gitDir)) this.restricted.delete(gitDir);
    }
  }
}

/** A pattern that matches one path. A config file cannot hold a line break in it. */
export function literal(file: string): string {
  return file.replace(/[\\*?[]/g, '\\$&').replaceAll('\n', '?');
}
