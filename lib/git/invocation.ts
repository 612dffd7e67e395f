import path from 'node:path';
import type { Setting } from './config-syntax.ts';
import { locate } from './layout.ts';
import { discover, repositoryAt, type Repository } from './repositories.ts';

const TAKES_VALUE = new Set(['-C', '-c', '--git-dir', '--work-tree', '--namespace', '--config-env', '--attr-source']);

/** One run of git, with its own options taken off. */
export interface Invocation {
  folder: string;
  /** From `--git-dir` or `GIT_DIR`. */
  gitDir?: string;
  command: string;
  args: string[];
  /** From `-c`. */
  settings: Setting[];
}

/** `words` are the arguments after `git`. */
export function parseInvocation(words: string[], cwd: string, gitDir?: string): Invocation {
  const rest = [...words];
  const settings: Setting[] = [];
  let folder = cwd;
  while (rest[0]?.startsWith('-')) {
    const [option, attached] = split(rest.shift() ?? '');
    const value = attached ?? (TAKES_VALUE.has(option) ? rest.shift() : undefined) ?? '';
    if (option === '-C') folder = locate(folder, value);
    else if (option === '--git-dir') gitDir = value;
    else if (option === '-c') settings.push({ key: split(value)[0].toLowerCase(), value: split(value)[1] });
  }
  const [command = '', ...args] = rest;
  return { folder, gitDir: gitDir ? locate(folder, gitDir) : undefined, command, args, settings };
}

export function repositoryOf({ folder, gitDir }: Invocation): Repository | undefined {
  if (!gitDir) return discover(folder);
  const named = repositoryAt(path.basename(gitDir) === '.git' ? path.dirname(gitDir) : gitDir);
  const here = discover(folder);
  return here?.gitDir === named?.gitDir ? here : named;
}

/** The invocation that an alias stands for. A shell alias becomes the command `!`, with the script's words. */
export function expandAlias(invocation: Invocation, settings: Setting[], depth: number = 0): Invocation {
  const name = `alias.${invocation.command.toLowerCase()}`;
  const alias = [...settings, ...invocation.settings].findLast(({ key }) => key === name || key === `${name}.command`);
  if (!alias?.value || depth > 10) return invocation;
  const words = [
    ...alias.value
      .replace(/^!/, '! ')
      .split(/[\s;&|()'"]+/)
      .filter(Boolean),
    ...invocation.args,
  ];
  const expanded = parseInvocation(words, invocation.folder, invocation.gitDir);
  return expandAlias({ ...expanded, settings: invocation.settings }, settings, depth + 1);
}

function split(text: string): [name: string, value?: string] {
  const at = text.indexOf('=');
  return at < 0 ? [text] : [text.slice(0, at), text.slice(at + 1)];
}
