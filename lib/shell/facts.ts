// What the analysis learns about a command line or a file tool's call. The gate and the marks both read it.
import type { Value } from './value.ts';

export type CallClass = 'read' | 'net' | 'write' | 'exec';

export type HazardKind = 'destroy' | 'outward' | 'guard' | 'untrusted' | 'opaque';

/** Something in the project that a call would destroy, and that a snapshot may hold. */
export interface Target {
  /** Absolute, inside the project. */
  path: string;
  /**
   * Which files at or under the path: `git reset --hard` touches the tracked ones, `git clean` the untracked.
   * `files` may be any of them, but leaves each repository standing.
   */
  part: 'all' | 'files' | 'tracked' | 'untracked' | 'ignored' | 'refs';
}

export interface Hazard {
  /** The name under `policy.hazards`. */
  id: string;
  kind: HazardKind;
  /**
   * `undoable` needs no question once a snapshot covers its targets. `deny` is for what nobody could mean.
   * `locked` changes tori itself: it is always denied, and no setting switches it off.
   */
  severity: 'undoable' | 'ask' | 'deny' | 'locked';
  /** One sentence on what would happen. */
  reason: string;
  /** One sentence for the model on what to do instead. */
  advice?: string;
  targets?: Target[];
}

/** What an outward step does, which is what an approval is for. */
export type OutwardAction =
  | 'push'
  | 'pull-request-open'
  | 'review'
  | 'comment'
  | 'merge'
  | 'publish'
  | 'deploy'
  | 'upload'
  | 'message'
  /** Any other change to an issue, a pull request or a repository on its host. */
  | 'remote-change';

/**
 * What the exit code of the whole line says about one command in it.
 * `own`: zero means that it passed, and anything else that it, or another `own` command of the line, failed.
 * `hidden`: nothing, because of a pipe, `;`, `||`, `&`, `!`, a condition or a substitution.
 * Under `own`, the reader decides whether a failure can be laid on it, from the line's other `own` commands.
 */
export type ExitLink = 'own' | 'hidden';

/** One simple command of a line, with wrappers (`env`, `npx`, `sh -c`, `python -m`) looked through. */
export interface Step {
  /** The program and its arguments, unquoted. A word that is not known before it runs stays as written, and one from a heredoc is `…`. */
  words: string[];
  /** The same for rules: the program by its base name, without its global options, and with a git alias replaced. Not for storing. */
  ruleWords: string[];
  /** The wrappers that were looked through, outermost first, each as its own words, so that a deny rule can match them. */
  wrappers: string[][];
  /** The command as written, for messages. */
  text: string;
  /** Where it runs, following earlier `cd`s. Undefined when that cannot be known. */
  cwd: string | undefined;
  class: CallClass;
  hazards: Hazard[];
  /** Every word that could be a path (arguments, `--opt=value` values, redirects), whether or not it exists. */
  named: { word: string; path: string }[];
  /** Absolute paths that it moves, so that a file that was seen stays seen. */
  moves?: { from: string; to: string }[];
  /** Where it brings outside text from: a host, `host/owner/repo`, or a description. Never loopback or a package install. */
  sources: string[];
  exit: ExitLink;
  /** Set when it has an `outward` hazard. */
  outward?: OutwardAction;
  /** All that an outward step is given, heredocs included, from which a draft is made. Not for storing. */
  given?: { args: Value[]; variables: ReadonlyMap<string, Value>; contents(file: Value): Value };
}

export interface Facts {
  parsed: boolean;
  /** At least one. A substitution's commands come before the command that holds it. */
  steps: Step[];
  /** The command line with heredoc bodies cut: what tori may store, once redacted. */
  summary: string;
}

/** The file system, as far as the analysis may look. Every path is absolute, and no method throws. */
export interface FileView {
  /** What is at the path, without following a final link. */
  kind(path: string): 'file' | 'folder' | 'link' | 'other' | undefined;
  /** The path with links followed as far as it exists. */
  real(path: string): string;
  /** The names in a folder, or none. */
  list(path: string): string[];
}

/** Where a call runs. The analysis is a pure function of the call and of this. */
export interface Surroundings {
  cwd: string;
  home: string;
  /** The top of the working tree that snapshots cover. */
  project: string;
  /** Temp folders. The project and the home folder are not temporary, even where they lie inside one. */
  temp: string[];
  /** The environment that the agent was started with. */
  env: Readonly<Record<string, string | undefined>>;
  /** tori's settings, stores and own files: no call may change them. */
  toriPaths: string[];
  /** Those of them that no call may read either: snapshots and the keys of running sessions. */
  privatePaths: string[];
  files: FileView;
  /** Whether the path is a file or folder in which some agent's hooks or guard settings live, existing or not. */
  isAgentSettings(path: string): boolean;
  isSecret(path: string): boolean;
  /** Whether code in that folder may run. */
  isTrusted(folder: string): boolean;
  /** A git setting as it applies in a folder: for aliases, and for the repository that `gh` reads. */
  gitConfig?(folder: string, key: string): string | undefined;
  /** A file's text, where that is wanted. Otherwise only what the line itself has written is known. */
  textOf?(path: string): string | undefined;
}
