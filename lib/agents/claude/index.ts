import { readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { isDescendant } from '../../processes/family.ts';
import type { Adapter, Environment, Host, Launch, Progress } from '../adapter.ts';
import { claudeHooks } from './hooks.ts';
import { requireManagedHooks } from './managed.ts';
import { claudeSandbox } from './sandbox.ts';
import { registerTools } from './mcp.ts';
import { scanClaude } from './scan.ts';
import { injectSettings } from './settings.ts';
import { DROPS_HOOKS, findFlag, optionsOf, refuseUngated, RUNS_ELSEWHERE } from '../shared/args.ts';

const ERRANDS =
  /^(-h|--help|-v|--version|auth|auto-mode|doctor|import|install|logs|mcp|plugins?|purge|rm|setup-token|stop|kill|update|upgrade)$/;

/** Flags, subcommands and variables under which tool calls would run without tori's hooks, and why. */
const REFUSED_FLAGS: Record<string, string> = {
  '--bare': DROPS_HOOKS,
  '--safe-mode': DROPS_HOOKS,
  '--managed-settings': 'can turn hooks off',
  '--bg': RUNS_ELSEWHERE,
  '--background': RUNS_ELSEWHERE,
  '--cloud': RUNS_ELSEWHERE,
  '--desktop': RUNS_ELSEWHERE,
  '--environment': RUNS_ELSEWHERE,
  '--tmux': RUNS_ELSEWHERE,
};
const REFUSED_SUBCOMMANDS = ['agents', 'attach', 'respawn', 'remote-control', 'mcp serve'];
const REFUSED_VARIABLES = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'];

export const claude: Adapter = {
  name: 'claude',
  title: 'Claude Code',
  programs: ['claude'],
  packages: ['@anthropic-ai/claude-code'],
  support: {
    tested: '2.1.358',
    hooks: '`--settings`, merged with your own',
    asks: "Claude's own dialog; tori's prompt for taint, for trust and under `-p`",
    ownChecks: "manual, accept-edits, plan, auto and don't-ask",
    untrusted:
      "The folder's settings, hooks, MCP servers, skills and CLAUDE.md are left out; its deny and ask rules stay",
    limits: [
      'Commands that you type yourself after `!` are not gated or recorded.',
      'Files that Claude loads by itself, such as CLAUDE.md and notices of changed files, are not seen.',
    ],
  },
  guardFiles: [
    '.claude/settings.json',
    '.claude/settings.local.json',
    '.claude/hooks/',
    '.claude.json',
    'claude-code/managed-settings.json',
    'claude-code/managed-settings.d/',
    'ClaudeCode/managed-settings.json',
  ],
  account,
  logins: () => [path.join(homedir(), '.claude.json')],
  sandbox: claudeSandbox(account),
  scan: scanClaude,
  onePrompt: (args, prompt) => [...args, '-p', prompt],
  isErrand: (args) => ERRANDS.test(args[0] ?? '') && !refusedSubcommand(args),
  restrictErrand: ['--setting-sources', 'user'],
  requireManagedHooks,
  launch,
};

function account(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || path.join(homedir(), '.claude');
}

async function launch(host: Host): Promise<Launch> {
  const options = optionsOf(host.args);
  requireHooks(options, host.env);
  const headless = options.some((arg) => /^(--print|-c?pc?)$/.test(arg)) || !process.stdout.isTTY;
  const home = account(host.env);
  const { args, isOwnTool } = registerTools(host, await injectSettings(host));
  return {
    args,
    headless,
    scratch: [path.join(home, 'projects', host.project.replace(/[^a-z0-9]/gi, '-'), 'memory')],
    helloOverdue: helloWatch(path.join(home, 'sessions'), headless),
    onHook: claudeHooks(host, { headless, plans: path.join(home, 'plans'), forkOf: forkOf(options), isOwnTool }),
  };
}

function requireHooks(options: string[], env: Environment): void {
  for (const [flag, why] of Object.entries(REFUSED_FLAGS)) {
    if (findFlag(options, flag)) refuseUngated(`claude ${flag}`, why, 'Leave that flag out.');
  }
  const subcommand = refusedSubcommand(options);
  if (subcommand) refuseUngated(`claude ${subcommand}`, RUNS_ELSEWHERE, 'Start a conversation with tori wrap claude.');
  for (const name of REFUSED_VARIABLES) {
    if (!/^(|0|false|no|off)$/i.test(env[name]?.trim() ?? '')) refuseUngated(name, DROPS_HOOKS, `Unset it first.`);
  }
}

function refusedSubcommand(args: string[]): string | undefined {
  return REFUSED_SUBCOMMANDS.find((name) => name.split(' ').every((word, index) => args[index] === word));
}

/** The conversation that `--fork-session` copies, as far as the arguments say. */
function forkOf(options: string[]): string | undefined {
  if (options.some((arg) => /^(--continue|-p?cp?)$/.test(arg))) return 'latest';
  return /(?:^|\0)(?:--resume[=\0]|-r\0)([\da-f-]{36})/.exec(options.join('\0'))?.[1];
}

/**
 * Claude gives itself a status in its sessions folder once its start-up dialogs are over. Under `-p` its
 * SessionStart hooks have finished by then; in the TUI they have at least started.
 */
function helloWatch(folder: string, headless: boolean): (progress: Progress) => boolean {
  const graceMs = headless ? { idle: 0, busy: 0 } : { idle: 3000, busy: 500 };
  const ours = new Map<string, boolean>();
  const firstSeen = new Map<string, number>();
  const statusOf = (pid: number): 'idle' | 'busy' | undefined => {
    const name = readdirSync(folder).find((file) => {
      if (!ours.has(file)) ours.set(file, /^\d+\.json$/.test(file) && isDescendant(parseInt(file), pid));
      return ours.get(file);
    });
    const status: unknown = name && JSON.parse(readFileSync(path.join(folder, name), 'utf8')).status;
    return status ? (status === 'idle' ? 'idle' : 'busy') : undefined;
  };
  return ({ pid, sinceStart }) => {
    try {
      const status = statusOf(pid);
      if (status) {
        if (!firstSeen.has(status)) firstSeen.set(status, sinceStart);
        return sinceStart - (firstSeen.get(status) ?? 0) >= graceMs[status];
      }
    } catch {
      // The folder is not there yet, or the file is half written.
    }
    return headless && sinceStart > 60_000;
  };
}
