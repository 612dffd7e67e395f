// Ways to get git past the repository's hooks, or past the settings that hold an untrusted folder back.
import { isIdle } from '../../effects/environment.ts';
import { isUntrusted, justFetched } from '../../effects/trust.ts';
import type { Invocation } from '../../invocation.ts';
import { Options } from '../../options.ts';
import { texts, type Value } from '../../value.ts';
import { changeRepository } from './repository.ts';
import { runsProgram, type Settings } from './config.ts';

const RUNS_HOOKS = /^(commit|push|merge|pull|rebase|am|cherry-pick|revert)$/;
const HOOK_OPTIONS = `m|message= F|file= C|reuse-message= c|reedit-message= t|template= author= date= fixup= squash= trailer=
  S|gpg-sign? u|untracked-files? no-verify verify`;
const SKIPS_HOOKS = {
  HUSKY: /^0$/,
  LEFTHOOK: /^(0|false)$/,
  HUSKY_SKIP_HOOKS: /./,
  SKIP: /./,
  LEFTHOOK_EXCLUDE: /./,
  OVERCOMMIT_DISABLE: /./,
};
const HARMLESS_VARIABLE = /^GIT_(AUTHOR_|COMMITTER_|TERMINAL_PROMPT|OPTIONAL_LOCKS|MERGE_AUTOEDIT|LFS_SKIP_SMUDGE)/;

export function judgeHooks(run: Invocation, command: string, args: Value[], settings: Settings): void {
  if (!RUNS_HOOKS.test(command)) return;
  const options = new Options(args, HOOK_OPTIONS);
  const variable = Object.entries(SKIPS_HOOKS).find(([name, off]) =>
    off.test(run.scope.variables.get(name)?.text ?? ''),
  );
  const byOption =
    (options.has('no-verify') || (/^(commit|am)$/.test(command) && options.has('n'))) && !options.has('verify');
  const how = byOption ? '--no-verify' : settings.has('core.hookspath') ? 'core.hooksPath' : variable?.[0];
  if (how) changeRepository(run, 'skip-hooks', how);
}

export function judgeUntrustedGit(run: Invocation, command: string, args: Value[], settings: Settings): void {
  const { cwd, elsewhere } = run.scope;
  if (elsewhere) return;
  const fetched = cwd === undefined ? undefined : justFetched(cwd, run.line);
  // A clone brings no settings of its own, but a repository embedded in it does, and so does an archive.
  if (fetched && (fetched.how === 'unpacked' || fetched.folder !== cwd)) {
    return run.flag('untrusted-git', `in a folder that was just ${fetched.how}`);
  }
  const how = unguardedPart(run, command, texts(args), settings);
  if (how && isUntrusted(cwd, run.line)) run.flag('untrusted-git', how);
}

function unguardedPart(run: Invocation, command: string, args: string[], settings: Settings): string | undefined {
  const has = (pattern: RegExp): boolean => args.some((arg) => pattern.test(arg));
  if (run.scope.emptied) return 'an emptied environment';
  // After `rev-parse`, `--git-dir` only asks where that folder is.
  const globals = texts(run.args).filter((_, at) => command !== 'rev-parse' || at < run.args.length - args.length);
  const option = globals.find((text) => /^--(config-env|exec-path=|git-dir)/.test(text));
  if (option) return option;
  for (const [key, value] of settings) if (runsProgram(key, value)) return key;
  for (const [name, { text }] of run.scope.variables) {
    if (/^(GIT_|(XDG_CONFIG_)?HOME$)/.test(name) && !HARMLESS_VARIABLE.test(name) && !isIdle(name, text)) return name;
  }
  const hasNoSwitch =
    (command === 'submodule' && has(/^(update|foreach)$/)) ||
    (/^(clone|pull|fetch|checkout|switch)$/.test(command) && has(/^--recurs(?!.*=no$)/));
  return hasNoSwitch ? `git ${command}` : undefined;
}
