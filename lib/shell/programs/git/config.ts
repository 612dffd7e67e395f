// Settings given to git on the command line, in its environment or with `git config`.
import path from 'node:path';
import { programIn } from '../../../git/programs.ts';
import type { Invocation } from '../../invocation.ts';
import { Options } from '../../options.ts';
import { literal, slice, unknown, type Value } from '../../value.ts';
import { changeRepository } from './repository.ts';
import type { GitCommand } from './index.ts';

/** By key, in lower case. */
export type Settings = Map<string, Value>;

const REACHES_REMOTE = /^(fetch|pull|push|clone|ls-remote|submodule|remote|archive)$/;
const PLAIN_SSH = /^(\/usr\/bin\/)?ssh( (?!.*(proxycommand|localcommand|knownhostscommand| -F))[^;&|`$<>]*)?$/i;
const DOES_NOTHING = /^(cat|true|false|:|less|)$/;

export function settingsOf(run: Invocation, options: Options): Settings {
  const { variables } = run.scope;
  const settings: Settings = new Map();
  for (const [name, key] of variables) {
    const index = /^GIT_CONFIG_KEY_(\d+)$/.exec(name)?.[1];
    if (index) settings.set(key.text.toLowerCase(), variables.get(`GIT_CONFIG_VALUE_${index}`) ?? unknown());
  }
  const packed = variables.get('GIT_CONFIG_PARAMETERS')?.text ?? '';
  for (const [, key = '', value = ''] of packed.matchAll(/'([^'=]+)(?:'='|=)([^']*)'/g)) {
    settings.set(key.toLowerCase(), literal(value));
  }
  for (const name of ['config-env', 'c']) {
    for (const setting of options.values(name)) {
      const [key = ''] = setting.text.split('=', 1);
      const value = slice(setting, key.length + 1);
      settings.set(key.toLowerCase(), name === 'c' ? value : (variables.get(value.text) ?? unknown()));
    }
  }
  return settings;
}

/** Whether a setting names a program, or other settings that could. */
export function runsProgram(key: string, value: Value): boolean {
  if (/^(include(if\..*)?\.path|core\.(hookspath|worktree)|safe\.barerepository|protocol\..*allow)$|[$`…]/.test(key))
    return true;
  // git-lfs turns its own filter off in this way when it calls git.
  const isEmptyFilter = key.startsWith('filter.') && value.text === '';
  const isIdle = isEmptyFilter || (/pager|editor/.test(key) && DOES_NOTHING.test(value.text));
  return !isIdle && programIn({ key, value: value.text }) !== undefined;
}

export function judgeSettings(run: Invocation, command: string, settings: Settings): void {
  for (const [key, value] of settings) {
    if (key.startsWith('alias.') || !runsProgram(key, value)) continue;
    run.atLeast('exec');
    run.absorbGuess(slice(value, value.text.startsWith('!') ? 1 : 0));
  }
  const { variables } = run.scope;
  for (const name of ['GIT_EXTERNAL_DIFF', 'GIT_PAGER', 'GIT_EDITOR', 'GIT_SEQUENCE_EDITOR']) {
    const code = variables.get(name);
    if (code && !DOES_NOTHING.test(code.text)) run.absorbGuess(code);
  }
  if (!REACHES_REMOTE.test(command)) return;
  const { args } = run;
  if (command === 'archive' && !args.some(({ text }) => text.startsWith('--remote'))) return;
  if (command === 'remote' && !args.some(({ text }) => /^(update|show|prune|-f)$/.test(text))) return;
  const transports = [
    ...['GIT_SSH', 'GIT_SSH_COMMAND', 'GIT_PROXY_COMMAND'].map((name) => variables.get(name)),
    ...['core.sshcommand', 'core.gitproxy'].map((key) => settings.get(key)),
    ...args.filter(({ text }) => /^(ext::|--(upload-pack|receive-pack|exec)(=|$))/.test(text)),
  ];
  const other = transports.find((transport) => transport?.text && !PLAIN_SSH.test(transport.text));
  if (other) run.flag('git-transport', other.text);
}

export const config: GitCommand = (run, args) => {
  const options = new Options(args, 'f|file= blob= t|type= default= global system local');
  const [first, ...rest] = options.operands;
  const hasVerb = /^(get|list|set|unset|edit|rename-section|remove-section)$/.test(first?.text ?? '');
  const [key, value] = hasVerb ? rest : options.operands;
  const removes = options.has('unset', 'unset-all', 'remove-section', 'rename-section', 'e', 'edit');
  const queries = options.has(
    'l',
    'list',
    'get',
    'get-all',
    'get-regexp',
    'get-urlmatch',
    'get-color',
    'get-colorbool',
  );
  const reads = hasVerb ? /^(get|list)$/.test(first?.text ?? '') : queries || (!removes && !value && key?.gap !== 0);
  if (reads) return run.is('read');

  run.is('write');
  const file = options.value('f');
  if (file) run.change(file, 'edit');
  else if (options.has('system')) run.change(literal('/etc/gitconfig'), 'edit');
  else if (options.has('global')) run.change(literal(path.join(run.line.world.home, '.gitconfig')), 'edit');
  const name = key?.text.toLowerCase() ?? '';
  if (value && name.startsWith('alias.') && !value.text.startsWith('!')) {
    run.absorbGuess({ ...value, text: `git ${value.text}` });
  } else if (runsProgram(name, value ?? literal(''))) {
    changeRepository(run, 'git-hooks', name);
  }
};
