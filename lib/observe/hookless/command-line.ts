// Turns a program and its arguments back into the command line that the gate reads.
import path from 'node:path';
import { literal } from '../startup-files.ts';
import type { Start } from './start.ts';

const SHELL = /^-?(sh|bash|dash|zsh|ksh|mksh|ash)$/;
const PLAIN_OPTION = /^(-[lic]+|--(login|norc|noprofile|noediting)?)$/;

export function isShell(file: string): boolean {
  return SHELL.test(path.basename(file));
}

/** A shell that will read its commands from stdin. */
export function isBareShell({ file, argv }: Pick<Start, 'file' | 'argv'>): boolean {
  return isShell(file) && argv.slice(1).every((word) => /^(-[abd-z]*|--[a-z]+)$/.test(word));
}

/** The line in `sh -c line`, where no option or further argument changes what it means. */
export function shellLine({ file, argv }: Start): string | undefined {
  const options = argv.slice(1, -1);
  const plain = options.every((word) => PLAIN_OPTION.test(word)) && options.some((word) => /^-[li]*c/.test(word));
  return isShell(file) && plain ? argv.at(-1) : undefined;
}

/** A program from a folder where programs are installed goes by its name. Any other keeps its path, for trust to judge. */
export function commandLine(start: Start, isInstalled: (folder: string) => boolean): string {
  const { file, argv, cwd } = start;
  const installed = isInstalled(path.dirname(file));
  const line = installed ? shellLine(start) : undefined;
  if (line !== undefined) return line;
  const relative = path.relative(cwd, file);
  const program = installed ? path.basename(file) : relative.startsWith('..') ? file : `./${relative}`;
  return [program, ...argv.slice(1)]
    .map((word) => (/^[\w./:@%+,-][\w./:=@%+,-]*$/.test(word) ? word : literal(word)))
    .join(' ');
}
