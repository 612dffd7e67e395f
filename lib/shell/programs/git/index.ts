import { judgeFolderCode } from '../../effects/trust.ts';
import type { Invocation, Program } from '../../invocation.ts';
import { childScope, runScript } from '../../nested.ts';
import { Options } from '../../options.ts';
import { concat, fields, literal, texts, type Value } from '../../value.ts';
import { CHANGING_COMMANDS } from './changes.ts';
import { config, judgeSettings, settingsOf, type Settings } from './config.ts';
import { judgeHooks, judgeUntrustedGit } from './guards.ts';
import { isKnownQuery, judgeQuery } from './queries.ts';
import { REMOTE_COMMANDS } from './remote.ts';

/** One subcommand. `args` are the words after its name. */
export type GitCommand = (run: Invocation, args: Value[]) => void;

const GLOBAL_OPTIONS = 'C= c= config-env= git-dir= work-tree= namespace= super-prefix= attr-source= exec-path?';
const MOST_ALIASES = 8;

const COMMANDS = new Map(
  Object.entries({ ...CHANGING_COMMANDS, ...REMOTE_COMMANDS, config }).flatMap(([names, command]) =>
    names.split(' ').map((name) => [name, command] as const),
  ),
);

const git: Program = (run) => {
  const options = run.options(GLOBAL_OPTIONS, true);
  for (const folder of options.values('C')) if (folder.text) run.moveTo(folder);
  const tree = options.value('work-tree') ?? run.scope.variables.get('GIT_WORK_TREE');
  const gitDir = options.value('git-dir') ?? run.scope.variables.get('GIT_DIR');
  if (tree?.text) run.moveTo(tree);
  else if (gitDir?.text) run.moveTo({ ...gitDir, text: gitDir.text.replace(/(^|\/)\.git\/?$/, '$1.') });

  const settings = settingsOf(run, options);
  const [verb, ...args] = withoutAliases(run, options.operands, settings) ?? [];
  if (options.has('exec-path') && verb) run.atLeast('exec');
  if (!verb) return run.is('read');
  if (verb.gap !== undefined) return run.flag('unknown-program', `git ${verb.text}`);

  const name = verb.text.toLowerCase();
  run.step.ruleWords = ['git', name, ...texts(args)];
  judgeSettings(run, name, settings);
  judgeUntrustedGit(run, name, args, settings);
  if (/^(--help|-h)$/.test(args[0]?.text ?? '') && args.length === 1) return run.is('read');
  judgeHooks(run, name, args, settings);
  if (!judgeQuery(run, name, args)) COMMANDS.get(name)?.(run, args);
};

export const GIT_PROGRAMS: Record<string, Program> = {
  'git hub': git,
  // Git's own folder has each subcommand as a program.
  [[...COMMANDS.keys()].map((name) => `git-${name}`).join(' ')]: (run) =>
    run.wrap([literal('git'), literal(run.name.slice('git-'.length)), ...run.args]),
};

/** Undefined when an alias runs a shell command, which is then judged. */
function withoutAliases(run: Invocation, words: Value[], settings: Settings): Value[] | undefined {
  let [verb, ...args] = words;
  for (let left = MOST_ALIASES; verb && left > 0 && !COMMANDS.has(verb.text) && !isKnownQuery(verb.text); left--) {
    const key = `alias.${verb.text.toLowerCase()}`;
    const stored = settings.has(key) ? undefined : run.line.world.gitConfig?.(run.scope.cwd ?? run.line.world.cwd, key);
    const alias = settings.get(key) ?? (stored === undefined ? undefined : literal(stored));
    if (!alias) break;
    if (alias.gap !== undefined) return [alias];
    if (alias.text.startsWith('!')) {
      const code = concat([literal(alias.text.slice(1)), literal(' "$@"')]);
      run.atLeast('exec');
      judgeFolderCode(run);
      run.absorb(() => runScript(run, code, { scope: childScope(run.scope, args) }));
      return undefined;
    }
    const expansion = fields(literal(alias.text.replace(/["']/g, '')));
    [verb, ...args] = [...new Options(expansion, GLOBAL_OPTIONS, true).operands, ...args];
  }
  return verb ? [verb, ...args] : [];
}
