// Everything an agent does, in words that name no agent. Adapters produce these; nothing after them knows more.

/** The tools that a rule of the policy may name. */
export const TOOLS = [
  'shell',
  'read_file',
  'search',
  'write_file',
  'edit_file',
  'fetch',
  'web_search',
  'subagent',
] as const;

export type Tool =
  | (typeof TOOLS)[number]
  /** To-do lists, plan mode, questions to the person. */
  | 'bookkeeping'
  /** An MCP tool, or any tool that the adapter does not know. */
  | 'external';

/** The tool's name for a command that a script started, and that was caught below the gate. */
export const SCRIPT = 'script';

/** A path that a file tool acts on. `write` replaces or creates the file; `list` shows names and no contents. */
export interface FileUse {
  action: 'read' | 'list' | 'write' | 'edit' | 'delete' | 'move';
  /** Absolute. For a move, the new path. */
  path: string;
  /** For a move, the old path. */
  from?: string;
}

export interface Call {
  id: string;
  tool: Tool;
  /** The agent's own name for the tool. */
  name: string;
  cwd: string;
  command?: string;
  files?: FileUse[];
  urls?: string[];
  /** A search's pattern, a subagent's task, or an external tool's input as JSON. */
  input?: string;
  /** Set when a subagent makes the call. */
  subagent?: string;
}

/**
 * How a call ended. `rejected` never ran. `interrupted` was stopped part way. `background` is still running,
 * and may get a second outcome when it ends.
 */
export type Status = 'ok' | 'failed' | 'rejected' | 'interrupted' | 'background';

export interface Outcome {
  status: Status;
  /** The exit code of a whole command line, when the agent reported one. */
  exit?: number;
  ms?: number;
  /** What the model was shown. It is searched in memory and never stored. */
  output?: string;
}

export type Event =
  /**
   * The hooks are alive. `conversation` is the agent's own id for it, by which a resumed one is recognised.
   * `forkOf` is the conversation that it copies, or `latest`.
   */
  | { type: 'hello'; conversation?: string; start: 'new' | 'resumed' | 'cleared' | 'compacted'; forkOf?: string }
  /** A turn starts. `mentions` are the absolute paths of files that the agent attaches to the prompt. */
  | { type: 'prompt'; text: string; mentions: string[] }
  /**
   * A call waits for the gate. `agentChecks`: the agent is in a mode where it applies its own permission checks.
   * `agentAsks`: it reliably shows its own dialog when a hook answers "ask".
   * `ran`: it has already happened with no hook, so it is only recorded.
   */
  | { type: 'call'; call: Call; agentChecks: boolean; agentAsks: boolean; ran?: boolean }
  | { type: 'result'; id: string; outcome: Outcome }
  | { type: 'turn-end'; interrupted: boolean };

/** What the session says back to an event. */
export interface Reply {
  /** For a call. `allow` is "no objection" and must never approve the agent's own prompt. `ask` needs `agentAsks`. */
  decision: 'allow' | 'ask' | 'deny';
  /**
   * For a call, why: the person and the model both read it. For a prompt, something that the model should be told.
   * For a turn's end, its badges.
   */
  message?: string;
  /** The person has just allowed this very call in tori's prompt. */
  approved?: boolean;
  /** With `deny`: the call must not run because tori has just done what it asked for. */
  done?: boolean;
}

export type EventOf<Type extends Event['type']> = Extract<Event, { type: Type }>;
