import type { Command } from 'commander';

/** What each file in lib/commands exports: it adds its arguments, options, examples and action to `command`. */
export interface CommandModule {
  define(command: Command): void;
}

/** Every subcommand, with the line that `tori --help` shows for it. */
export const COMMANDS: Readonly<Record<string, string>> = {
  wrap: 'Run an agent, gating every tool call',
  review: 'Show what a session did, turn by turn',
  sessions: "List this project's sessions",
  import: "Make sessions from an agent's own transcripts",
  spawn: 'Start a session that outlives this terminal',
  workers: 'List, follow, steer or stop background sessions',
  autopilot: 'Work through a queue of prompts',
  inbox: 'Answer what waits for you, and see what happened meanwhile',
  away: 'Leave: every session declines what would ask',
  back: 'Come back, and see what was declined and what finished',
  undo: 'Take back what a session changed',
  snapshots: "List this project's snapshots",
  trust: 'Show what a folder would run, and trust it',
  revoke: 'Take trust back',
  scan: 'Show what a folder would run, running nothing',
  setup: "Run the project's setup command",
  run: "Run the project's run command",
  teardown: "Run the project's teardown command",
  proposals: 'Show or accept what the project proposes',
  lsp: 'Start a language server through the trust gate',
  explain: 'Show what the gate would do with a command, and why',
  untaint: "Clear a session's taint",
  insert: "Place text at a running agent's prompt, without submitting it",
  mcp: "Serve tori's tools to an agent, over MCP on stdio",
  audit: 'Show, follow or verify the decision log',
  remote: 'Answer the inbox from a phone',
  doctor: 'Check what tori can gate and see on this machine',
  demo: 'See tori at work, with no agent, key or network',
  completion: 'Print a shell completion script',
};
