// Reads an agent's command line, which tori passes on and does not own.
import path from 'node:path';
import { ToriError } from '../../errors.ts';
import { isWithin, realPath } from '../../paths.ts';
import type { Host } from '../adapter.ts';

export const DROPS_HOOKS = 'turns hooks off';
export const RUNS_ELSEWHERE = "runs the conversation outside this process, where tori's hooks are not";

/** The arguments before `--`. */
export function optionsOf(args: string[]): string[] {
  return args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
}

/** The first of these flags that is given, as `--flag` or `--flag=value`. */
export function findFlag(args: string[], ...names: string[]): string | undefined {
  return names.find((name) => optionsOf(args).some((arg) => arg === name || arg.startsWith(`${name}=`)));
}

/** Each value of an option, written `--name value`, `--name=value` or `-nvalue`. */
export function valuesOf(args: string[], ...names: string[]): string[] {
  return optionsOf(args).flatMap((arg, index) => {
    if (names.includes(arg)) return args[index + 1] ?? [];
    const name = names.find((each) => arg.startsWith(each.startsWith('--') ? `${each}=` : each));
    return name ? arg.slice(name.length).replace(/^=/, '') : [];
  });
}

/** The arguments that are neither an option nor the value of one that `takesValue` matches. */
export function wordsOf(args: string[], takesValue: RegExp): string[] {
  return optionsOf(args).filter((arg, index) => !arg.startsWith('-') && !takesValue.test(args[index - 1] ?? ''));
}

/** After another option, `--help` could be that option's value, so only the first one counts. */
export function asksForHelp(args: string[]): boolean {
  return /^(-h|--help|-[vV]|--version)$/.test(args.find((arg) => arg.startsWith('-')) ?? '');
}

export function refuseUngated(what: string, why: string, remedy: string): never {
  throw new ToriError(`${what} ${why}, so no call would be gated. ${remedy}`, 2);
}

export function refuseUnboxed(what: string, remedy: string): never {
  throw new ToriError(`${what} would open the box that this session must run in. ${remedy}`, 2);
}

/** Trust, snapshots and the scan are those of the folder in which tori started. */
export function requireSameFolder(host: Host, folders: string[]): void {
  for (const folder of folders) {
    const real = realPath(path.resolve(host.cwd, folder));
    if (host.trusted ? isWithin(real, realPath(host.project)) : real === realPath(host.cwd)) continue;
    throw new ToriError(
      `The agent would work in ${folder}, but tori guards the folder in which it starts. Change to that folder, then run tori wrap there.`,
      2,
    );
  }
}
