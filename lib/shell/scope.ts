import { isSecretName } from '../secrets/names.ts';
import type { Node } from './syntax/walk.ts';
import type { Step, Surroundings } from './facts.ts';
import { LimitReached, LIMITS } from './limits.ts';
import { literal, unknown, type Value } from './value.ts';

/** What is gathered over one whole command line. */
export class Line {
  steps: Step[] = [];
  parsed = true;
  /** Files that it has written, with what they then hold. */
  readonly written = new Map<string, Value>();
  /** Folders that it has made. */
  readonly made = new Set<string>();
  /** What it has moved within the project, as real places. */
  readonly moved: { from: string; to: string }[] = [];
  /** Links that it has made, and where they point. */
  readonly links = new Map<string, string>();
  /** Folders that it has filled with someone else's files. */
  readonly fetched: { folder: string; how: 'cloned' | 'unpacked' }[] = [];
  /** It has told a shell that `*` matches hidden names too. */
  globsHidden = false;
  /** Functions that it defines and does not call. A shell that lives on could call them later. */
  readonly uncalled = new Map<Node, Context>();
  private readonly spent = { commands: 0, work: 0, nesting: 0 };

  constructor(readonly world: Surroundings) {}

  spend(what: keyof Line['spent'], amount = 1): void {
    this.spent[what] += amount;
    if (this.spent[what] > LIMITS[what]) throw new LimitReached(`${what} over ${LIMITS[what]}`);
  }

  nested<Result>(action: () => Result): Result {
    this.spend('nesting');
    const result = action();
    this.spend('nesting', -1);
    return result;
  }
}

/** The state of one shell. A subshell gets a copy. */
export interface Scope {
  cwd: string | undefined;
  /** Where the shell still is if an earlier `cd` failed or was skipped. */
  stayed?: string;
  /** What the line has set. Nothing carries over from an earlier call. */
  variables: Map<string, Value>;
  functions: Map<string, { body: Node; source: string }>;
  aliases: Map<string, Value>;
  /** `$1` and on, when they are known. */
  positional?: Value[];
  errexit?: boolean;
  pipefail?: boolean;
  /** It may already have left with a zero exit. */
  left?: boolean;
  /** It runs on another machine or in a container, so its paths are not ours. */
  elsewhere?: 'machine' | 'container';
  /** Its environment was emptied, as by `env -i`. */
  emptied?: boolean;
}

/** Where in a line a command stands. */
export interface Context {
  line: Line;
  scope: Scope;
  /** The text that positions in the syntax tree refer to. */
  source: string;
  /** Its standard input, when that is a pipe or a redirect. */
  input?: Value;
  /** Whether its exit becomes the line's. */
  own: boolean;
  wrappers: string[][];
  /** The functions being run, outermost first. */
  calls: string[];
  /** The source was put together from parts that are not all known, so a quoted `$x` or `…` in it is unknown too. */
  hasGaps?: boolean;
}

export function newScope(cwd: string | undefined): Scope {
  return { cwd, variables: new Map(), functions: new Map(), aliases: new Map() };
}

export function fork(scope: Scope): Scope {
  return { ...scope, variables: new Map(scope.variables), functions: new Map(scope.functions) };
}

/** Runs something that the shell may skip, and forgets what then has two possible values. */
export function perhaps<Result>(scope: Scope, action: () => Result): Result {
  const { cwd, variables } = fork(scope);
  const result = action();
  for (const [name, before] of variables) {
    const after = scope.variables.get(name);
    if (after && after.text !== before.text) scope.variables.set(name, unknown(`$${name}`, before, after));
  }
  if (scope.cwd !== cwd) scope.stayed ??= cwd;
  return result;
}

/** A variable's value. Of the agent's environment only paths are used, so that no secret gets into a step. */
export function lookUp(name: string, { scope, line: { world } }: Context): Value | undefined {
  if (/^[1-9]\d*$/.test(name)) return scope.positional && (scope.positional[Number(name) - 1] ?? literal(''));
  if (/^([$?#!]|RANDOM|UID|PPID|SECONDS|LINENO)$/.test(name)) return { ...unknown(`$${name}`), plain: true };
  const set = scope.variables.get(name);
  if (set) return set;
  if (name === 'IFS') return literal(' ');
  if (isSecretName(name)) return { ...unknown(`$${name}`), secret: `$${name}` };
  if (scope.elsewhere) return undefined;
  if (name === 'HOME') return literal(world.home);
  if (name === 'PWD') return scope.cwd === undefined ? undefined : literal(scope.cwd);
  const inherited = name === 'OLDPWD' ? undefined : world.env[name];
  return inherited && (inherited.startsWith('/') || name === 'USER') ? literal(inherited) : undefined;
}
