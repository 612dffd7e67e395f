import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Environment } from '../agents/adapter.ts';
import { packageFile } from '../package-root.ts';

/** The folder that the shell files in hooks/ know as `$tori_shell`. */
export function shellFolder(runFolder: string): string {
  return path.join(runFolder, 'shell');
}

/** Writes the files that bash and zsh read first, and gives the variables that point to them. The person's own still run. */
export function writeStartupFiles(folder: string, env: Environment): Environment {
  mkdirSync(path.join(folder, 'checks'), { recursive: true, mode: 0o700 });
  const ours = `{ tori_shell=${literal(folder)}\n${readFileSync(packageFile('hooks/startup.sh'), 'utf8')}} 9>&2 2>/dev/null\n`;

  // Bash expands the variable's value as if it stood between double quotes.
  const theirs = `"${env.BASH_ENV?.replaceAll('"', '\\"')}"`;
  const bash = env.BASH_ENV ? `if [ -r ${theirs} ]; then . ${theirs}; fi\n` : '';
  writeFileSync(path.join(folder, 'bashenv'), bash + ours, { mode: 0o600 });

  const zsh = [
    env.ZDOTDIR === undefined ? 'unset ZDOTDIR' : `ZDOTDIR=${literal(env.ZDOTDIR)}`,
    'if [[ -r ${ZDOTDIR:-$HOME}/.zshenv ]]; then . "${ZDOTDIR:-$HOME}/.zshenv"; fi',
    // A shell that reads no more start-up files can pass tori's folder on to the shells that it starts.
    `if [[ ! -o login && ! -o interactive && -z \${ZDOTDIR-} ]]; then export ZDOTDIR=${literal(folder)}; fi`,
  ];
  writeFileSync(path.join(folder, '.zshenv'), `${zsh.join('\n')}\n${ours}`, { mode: 0o600 });

  return {
    BASH_ENV: path.join(folder, 'bashenv').replace(/[$`\\]/g, '\\$&'),
    ZDOTDIR: folder,
    // With a socket for stdin and no level, bash takes itself for a remote shell and skips BASH_ENV.
    SHLVL: Number(env.SHLVL) > 0 ? env.SHLVL : '1',
    PATH: `${path.join(folder, 'checks')}:${env.PATH ?? '/usr/bin:/bin'}`,
    TORI_CHECK: undefined,
  };
}

/** Always in single quotes, which unlike shell-quote's choice are also literal inside a `case` pattern. */
export function literal(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
