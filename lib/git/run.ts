import type { Environment } from '../agents/adapter.ts';
import { codeOf, ToriError } from '../errors.ts';
import { formatParameters } from './config-syntax.ts';
import { readOwnConfig } from './config.ts';
import { isTrustedRepository } from './inspect.ts';
import { fixedOverrides, overridesFor } from './overrides.ts';
import { discover, withNested } from './repositories.ts';

const PATIENCE_MS = 120_000;

export interface GitOptions {
  /** Where git starts. To choose the repository otherwise, put `GIT_DIR` in `env`: never pass `-C` or `--git-dir`. */
  cwd: string;
  input?: string | Uint8Array;
  /** Added to tori's environment, from which every inherited `GIT_` variable that chooses a repository is left out. */
  env?: Environment;
}

/**
 * Runs git for tori's own purposes and gives its output, or throws a `ToriError` with what git said.
 * Trusted or not, none of the repository's hooks, filters or other programs run, and no transport is open.
 */
export async function runGit(args: string[], { cwd, input = '', env }: GitOptions): Promise<string> {
  const { execa } = await import('execa');
  const result = await execa('git', args, {
    cwd,
    input,
    env: safeEnvironment(cwd, env),
    extendEnv: false,
    stripFinalNewline: false,
    maxBuffer: 2 ** 30,
    timeout: PATIENCE_MS,
    reject: false,
  });
  if (!result.failed) return result.stdout;
  if (codeOf(result) === 'ENOENT') throw new ToriError(`git could not be started in ${cwd}. Is it installed?`);
  throw new ToriError(`git ${args[0]} failed in ${cwd}: ${result.stderr?.trim() || result.shortMessage}`);
}

/** The whole environment for such a call, for a caller that starts git itself. */
export function safeEnvironment(cwd: string, extra: Environment = {}): Environment {
  const top = extra.GIT_DIR ? { gitDir: extra.GIT_DIR, tree: extra.GIT_WORK_TREE ?? cwd } : discover(cwd);
  const configs = withNested(top ? [top] : []).map((repository) => ({
    repository,
    ...readOwnConfig(repository.gitDir),
  }));
  const [unread] =
    configs.find((each) => each.unread.length > 0 && !isTrustedRepository(each.repository))?.unread ?? [];
  if (unread) throw new ToriError(`tori will not run git in ${cwd}: ${unread.file} ${unread.problem}.`);
  const own = configs.flatMap((config) => config.settings);
  const inherited = Object.entries(process.env).filter(([name]) =>
    /^(?!GIT_)|^GIT_CONFIG_(GLOBAL|(NO)?SYSTEM)$/.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    ...extra,
    GIT_CONFIG_PARAMETERS: formatParameters([
      ...overridesFor(own, []),
      ...fixedOverrides('/dev/null', []),
      { key: 'gc.auto', value: '0' },
      { key: 'maintenance.auto', value: 'false' },
    ]),
    GIT_ALLOW_PROTOCOL: 'none',
    GIT_NO_LAZY_FETCH: '1',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
  };
}
