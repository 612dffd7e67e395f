// What hooks/git-ask.sh sends about a run of git, and the answers that it understands.
import { visible } from '../terminal/sanitise.ts';
import { formatParameters, type Setting } from './config-syntax.ts';
import { type Invocation, parseInvocation } from './invocation.ts';
import { locate } from './layout.ts';

export interface Request {
  invocation: Invocation;
  /** Git's arguments, as they were given. */
  words: string[];
  /** It comes from a hook of a git that is already running. */
  fromHook: boolean;
  /** From a pre-push hook: a line for each ref, as githooks(5) gives it. */
  updates?: string[];
  indexFile?: string;
  parameters: string;
}

/** Each field follows a random `:SEPARATOR:`, since an argument may hold any other text. */
export function parseRequest(hook: string, text: string): Request {
  const [, cwd, gitDir, index, parameters = '', ...words] = text.split(text.slice(0, text.indexOf(':', 1) + 1));
  if (!cwd?.startsWith('/')) throw new Error('the folder in which git runs is not known');
  // A pre-push hook sends the remote, and then its input.
  const asHook = { 'git-pre-push': ['push', ...words.slice(0, 1)], 'git-prepare-commit-msg': ['commit'] }[hook];
  const invocation = parseInvocation(asHook ?? words, cwd, gitDir);
  return {
    invocation,
    words,
    fromHook: !!asHook,
    updates: asHook && words[1]?.split('\n').filter(Boolean),
    indexFile: index ? locate(invocation.folder, index) : undefined,
    parameters,
  };
}

/** A run of git as hooks/git-shim.sh looks for it among those that need not ask. */
export function spellRun(separator: string, cwd: string, words: string[]): string {
  return `${separator}<${[cwd, ...words].join(`${separator},`)}${separator}>`;
}

/** Lets git run, with these settings added. */
export function proceed(settings: Setting[] = []): string {
  return `go:${formatParameters(settings)}`;
}

/** Git does not run, and its caller sees a success. */
export function skip(message: string): string {
  return `done:${visible(message)}`;
}

/** The script says "tori: " itself, and so does a reason from the gate. */
export function refuse(reason: string): string {
  return `no:${visible(reason.replace(/^tori: /, ''))}`;
}
