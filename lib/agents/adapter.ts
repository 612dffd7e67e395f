// What one agent's adapter provides. Adding an agent is one folder that implements this, and a line in index.ts.
import type { Walls } from '../box/walls.ts';
import type { Call, Event, Reply, Tool } from '../session/events.ts';
import type { Unhooked } from '../session/unhooked.ts';
import type { Finding, FolderReader } from '../trust/finding.ts';

export type Environment = Record<string, string | undefined>;

export interface Adapter {
  /** Its name in reviews and settings. */
  name: string;
  title: string;
  /** The names of its program, and its npm packages, by which it is recognised. */
  programs: string[];
  packages: string[];
  /** What the docs' support table and `tori doctor` say. */
  support: Support;
  /** Where its hooks and permission settings live, relative to any folder. A name that ends in `/` is a folder. */
  guardFiles: string[];
  /** The folder that holds its login and settings: what a project's list of accounts names. */
  account(env: Environment): string;
  /** Further folders in which it keeps its state. A box leaves them writable. */
  state?(env: Environment): string[];
  /** Those of its `guardFiles` that it cannot start without rewriting, so that a box leaves them writable. */
  rewrites?: string[];
  /** Files outside its account's folder that may hold its login. Another agent's box hides them. */
  logins?(env: Environment): string[];
  /** Its own sandbox, where that can be the box. Any other agent is boxed whole. */
  sandbox?: Sandbox;
  /** What a folder would make this agent run. */
  scan(folder: FolderReader): Finding[];
  /** Whether these arguments start no conversation (`--version`, `login`), so that no hello will come. */
  isErrand(args: string[]): boolean;
  /** The arguments with which it works on one prompt and exits, given the person's own. */
  onePrompt?(args: string[], prompt: string): string[];
  /** Arguments that keep an errand from loading an untrusted folder's settings. */
  restrictErrand?: string[];
  /** Throws if settings that an organisation keeps on this machine would drop the hooks. `tori doctor` asks. */
  requireManagedHooks?(): void;
  /** Prepares one run. It throws a `ToriError` that says why when the run could not be gated or kept restricted. */
  launch(host: Host): Launch | Promise<Launch>;
}

/** It holds the agent's commands to the walls, and gives them no network. */
export interface Sandbox {
  /** Programs that it needs on Linux, besides bubblewrap. */
  needs: string[];
  /** Where it puts empty stand-ins: in a folder that commands run in, a worktree's main tree, and a git directory. */
  placeholders: { tree: string[]; mainTree?: string[]; git: string[] };
  /** `host.args` with the sandbox turned on. It throws a `ToriError` when a flag or setting would open it. */
  argumentsFor(host: Host, walls: Walls): string[] | Promise<string[]>;
}

export interface Support {
  /** The version that the tests drive. */
  tested: string;
  /** How the hooks get in. */
  hooks: string;
  /** Who shows a question. */
  asks: string;
  /** The modes in which an ordinary ask is left to the agent. */
  ownChecks: string;
  /** What happens in an untrusted folder. */
  untrusted: string;
  /** What tori cannot gate or see, one sentence each. */
  limits: string[];
}

/** What a running `tori wrap` offers to its adapter. */
export interface Host {
  /** The command line up to and including the agent's name: `['claude']`, or `['npx', '-y', '@openai/codex']`. */
  program: string[];
  /** The agent's own arguments, as the person gave them. */
  args: string[];
  env: Environment;
  cwd: string;
  /** The top of the working tree. */
  project: string;
  trusted: boolean;
  attended: boolean;
  folder: FolderReader;
  /** A private folder for this run, removed when it ends. */
  runFolder: string;
  /** The file from which a hook learns how to reach this run: see docs/architecture.md. */
  relayFile: string;
  /** The command that relays a hook's stdin to `Launch.onHook` and prints the answer. On any failure it exits 2. */
  relay(hook: string): [file: string, ...args: string[]];
  /** Events are handled in the order in which they are sent. A call's reply may wait for the person. */
  send(event: Event): Promise<Reply>;
  /** Whether the policy lets this tool run with no question. */
  allows(tool: Tool): boolean;
  /** Set when nobody is watching. An adapter that can registers it for this run, and pre-allows its tools. */
  toolServer?: ToolServer;
  /** What an agent without hooks needs besides. */
  unhooked: Unhooked;
  /** Whether the call is of the class write or exec. */
  mayChange(call: Call): boolean;
  /** Ends the agent because it is not gated, and tells the person why. */
  stop(reason: string): void;
}

/** `tori mcp`. */
export interface ToolServer {
  name: string;
  command: string;
  args: string[];
  env: Record<string, string>;
  tools: string[];
  /** Whether the folder would load a server or a tool that goes by the same name. */
  hasNamesake(): boolean;
}

export interface Launch {
  /** The whole command line, where it is not `host.program` followed by `args`. */
  command?: string[];
  args: string[];
  /** Changes to the environment. Undefined removes a variable. */
  env?: Environment;
  /** What the person is told at the start about this run. */
  notices?: string[];
  /** The agent runs one prompt and shows no dialogs, as with `-p`. */
  headless?: boolean;
  /** It runs under the exec watch. */
  watched?: boolean;
  /** The agent's process, where `command` starts with a program that stays as its parent. */
  agentBehind?(pid: number): number;
  /** Folders that are the agent's own scratch space, and count as temporary. */
  scratch?: string[];
  /** What an untrusted folder's own deny and ask rules say of a call, given the words of each of its commands. */
  folderRule?(call: Call, commands: string[][]): { decision: 'ask' | 'deny'; reason: string } | undefined;
  /**
   * Asked often until the hello comes: true once the agent has got so far that its hooks should have spoken.
   * The session then stops it. An agent that exits without a hello is reported in any case.
   */
  helloOverdue?(progress: Progress): boolean;
  /** The option at which the agent exits 1 when its hooks have not loaded. */
  lock?: string;
  /** Asks the agent, in an empty folder and with no conversation. Undefined when it does not say. */
  wouldLoadHooks?(cwd: string): Promise<boolean | undefined>;
  /** Turns a hook's payload into events, and their replies into the text that the agent reads. A throw blocks the call. */
  onHook(hook: string, payload: unknown): Promise<string>;
  onStart?(pid: number): void;
  /** The person pressed Enter. The key is held back until this settles. */
  onSubmit?(): void | Promise<void>;
  /** The agent has exited. Events sent from here are still recorded. */
  close?(): void | Promise<void>;
}

export interface Progress {
  pid: number;
  /** Milliseconds since the agent started, and since the person first and last pressed Enter. */
  sinceStart: number;
  sinceFirstSubmit?: number;
  sinceLastSubmit?: number;
}
