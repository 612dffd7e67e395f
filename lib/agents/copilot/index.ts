import fs from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { ToriError } from '../../errors.ts';
import { bashStandIn } from '../../observe/bash-stand-in.ts';
import { isWithin, realPath, tildify } from '../../paths.ts';
import { isDescendant } from '../../processes/family.ts';
import { HOOK_SECONDS } from '../../session/relay.ts';
import { children, type Find, itself, keys, valueAt } from '../../trust/finders.ts';
import type { FolderReader } from '../../trust/finding.ts';
import { findProject } from '../../trust/project.ts';
import type { Adapter, Environment, Host, Launch } from '../adapter.ts';
import { copilotHooks } from './hooks.ts';
import {
  asksForHelp,
  DROPS_HOOKS,
  findFlag,
  refuseUngated,
  requireSameFolder,
  RUNS_ELSEWHERE,
  valuesOf,
} from '../shared/args.ts';
import {
  each,
  filesNamed,
  hooks,
  mcpServer,
  refuseFindings,
  scanFiles,
  unlistable,
  unreadable,
} from '../shared/findings.ts';
import { type FolderRule, matchesWildcard, strictestOf } from '../shared/folder-rules.ts';
import { withOwnTools } from '../shared/own-tools.ts';
import { listOf, textOf } from '../shared/payload.ts';
import { hasTerminal, readOwnSettings, startAllowance } from '../shared/start.ts';
import { followTranscripts } from '../shared/transcript.ts';

const HOOKS = ['sessionStart', 'userPromptSubmitted', 'preToolUse', 'postToolUse', 'postToolUseFailure', 'agentStop'];
const OWN_SETTINGS = ['.github/copilot/settings.json', '.github/copilot/settings.local.json'];
/** Copilot reads these too. Their own agent's scan lists them. */
const BORROWED_SETTINGS = ['.claude/settings.json', '.claude/settings.local.json'];
const ERRANDS =
  /^(login|help|config|update|version|sessions|memories|plugin|mcp|skill|instruction|lsp|sandbox|completion)$/;
/** Each makes a headless run load the folder's code. */
const OPT_INS = ['REPO_HOOKS', 'EXTENSIONS', 'WORKSPACE_MCP'].map((name) => `GITHUB_COPILOT_PROMPT_MODE_${name}`);

const inSettings = [hooks, keys('enabledPlugins', 'statusLine', 'disableAllHooks'), unreadable];
const inServers = [children('mcpServers', /./, mcpServer), unreadable];
const agentCode: Find = (file, folder) =>
  /hooks|mcp-?servers|\\[ux]/i.test((folder.text(file) ?? 'hooks').split(/^---/m, 2).join(''))
    ? [{ what: 'custom agent with hooks or MCP servers' }]
    : [];
const OWN_FILES = {
  ...Object.fromEntries(OWN_SETTINGS.map((file) => [file, inSettings])),
  '.github/hooks': [each(hooks, /\.json$/), each(unreadable, /\.json$/), unlistable],
  '.github/extensions': [each(itself('extension')), unlistable],
  '.github/agents': [each(agentCode, /\.md$/), unlistable],
  '.github/mcp.json': inServers,
  '.github/lsp.json': [children('lspServers', /./, (name) => `language server "${name}"`), unreadable],
};
const BORROWED_FILES = {
  ...Object.fromEntries(BORROWED_SETTINGS.map((file) => [file, inSettings])),
  '.claude/agents': [each(agentCode, /\.md$/), unlistable],
  '.mcp.json': [children('', /^(?!mcpServers$)/, mcpServer), ...inServers],
};

export const copilot: Adapter = {
  name: 'copilot',
  title: 'Copilot CLI',
  programs: ['copilot'],
  packages: ['@github/copilot'],
  support: {
    tested: '1.0.102',
    hooks: 'A plugin, through `--plugin-dir`',
    asks: "Copilot's own dialog; tori's prompt for taint, for trust, in autopilot and under `-p`",
    ownChecks: 'Manual approval',
    untrusted:
      "Under `-p` the folder's settings are ignored and its denied URLs stay. In the TUI, or with trust saved in Copilot, a folder that would run something is refused",
    limits: [
      'The exit code of a background command is seen only when the model reads it.',
      'Commands that you type yourself after `!` are not gated or recorded.',
    ],
  },
  guardFiles: [
    ...OWN_SETTINGS,
    '.github/hooks/',
    '.github/extensions/',
    ...['settings.json', 'config.json', 'permissions-config.json', 'mcp-config.json', 'hooks/', 'extensions/'].map(
      (name) => `.copilot/${name}`,
    ),
  ],
  account,
  rewrites: ['.copilot/config.json'],
  state: (env) => [path.join(env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'copilot')],
  scan: (folder) => scanFiles('copilot', folder, OWN_FILES),
  isErrand: (args) => asksForHelp(args) || ERRANDS.test(args[0] ?? ''),
  onePrompt: (args, prompt) => [...args, '-p', prompt],
  launch: (host) => launch(withOwnTools(host, (server, tool) => `${server}-${tool}`)),
};

function account(env: Environment): string {
  return env.COPILOT_HOME || path.join(homedir(), '.copilot');
}

function launch(host: Host): Launch {
  const { args, env } = host;
  const home = path.resolve(host.cwd, valuesOf(args, '--config-dir').at(-1) ?? account(env));
  const headless = !hasTerminal() || args[0] === 'init' || findFlag(args, '-p', '--prompt', '--acp') !== undefined;
  refuseArguments(host, home);
  const sessions = path.join(home, 'session-state');
  const own = readOwnSettings(home, 'settings.json');
  const allowsAll =
    own.defaultPermissionMode === 'allow-all' ||
    findFlag(args, '--yolo', '--allow-all', '--allow-all-tools') !== undefined ||
    /^(true|1|yes|on|y)$/i.test(env.COPILOT_ALLOW_ALL?.trim() ?? '');
  const autopilot =
    findFlag(args, '--autopilot') !== undefined || [own.defaultMode, ...valuesOf(args, '--mode')].includes('autopilot');
  const bash = findsSystemBash(env) ? bashStandIn(host.runFolder) : undefined;
  return {
    args: ['--plugin-dir', writePlugin(host), ...toolFlags(host), ...args],
    env: {
      ...(!host.trusted && restrict(host, home, headless)),
      // `--bash-env` would be saved in the person's settings. Given a bare name, Copilot searches PATH for each command.
      ...(bash && { COPILOT_BASH_PATH: 'bash', PATH: `${bash.bin}:${env.PATH}` }),
    },
    headless,
    scratch: [sessions],
    folderRule: host.trusted ? undefined : strictestOf(folderRules(host.folder)),
    helloOverdue: helloWatch(sessions, headless ? startAllowance(host) : Infinity),
    ...copilotHooks(host, { sessions, headless, allowsAll, autopilot, bash }),
  };
}

/** Whether a search of PATH gives the bash that Copilot would run anyway. */
function findsSystemBash({ COPILOT_BASH_PATH, PATH = '' }: Environment): boolean {
  const found = PATH.split(':')
    .map((folder) => path.resolve(folder, 'bash'))
    .find((file) => fs.existsSync(file));
  return (COPILOT_BASH_PATH || 'bash') === 'bash' && !!found && realPath(found) === realPath('/bin/bash');
}

function refuseArguments(host: Host, home: string): void {
  const elsewhere = host.args[0] === 'app' ? 'app' : findFlag(host.args, '--connect', '--cloud', '--environment-host');
  if (elsewhere) refuseUngated(`copilot ${elsewhere}`, RUNS_ELSEWHERE, 'Start a conversation with tori wrap copilot.');
  requireSameFolder(host, valuesOf(host.args, '-C'));
  const ofFolder = host.trusted ? filesNamed(host.folder, ...OWN_SETTINGS, ...BORROWED_SETTINGS) : [];
  const files = [...ofFolder.map((file) => path.join(host.project, file)), ...ownFiles(home)];
  const file = files.find((each) => readOwnSettings(each).disableAllHooks === true);
  if (file) refuseUngated(`disableAllHooks in ${tildify(file)}`, DROPS_HOOKS, 'Remove that setting.');
}

function toolFlags({ toolServer }: Host): string[] {
  if (!toolServer) return [];
  const { name, command, args, env, tools } = toolServer;
  const mcpServers = { [name]: { type: 'local', command, args, env, tools: ['*'] } };
  return [
    ...tools.map((tool) => `--allow-tool=${name}(${tool})`),
    `--additional-mcp-config=${JSON.stringify({ mcpServers })}`,
  ];
}

function ownFiles(home: string): string[] {
  return ['settings.json', 'config.json'].map((name) => path.join(home, name));
}

function writePlugin(host: Host): string {
  const folder = path.join(host.runFolder, 'copilot-plugin');
  // No shell is needed: any failure before a tool blocks it, and no other failure changes what Copilot does.
  // Bash starts sooner with no locale to load.
  const events = HOOKS.map((event) => {
    const [exec, ...args] = host.relay(event);
    return [event, [{ type: 'command', exec, args, env: { LC_ALL: 'C' }, timeoutSec: HOOK_SECONDS }]];
  });
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(
    path.join(folder, 'plugin.json'),
    JSON.stringify({ name: 'tori', version: '1.0.0', hooks: 'hooks.json' }),
  );
  fs.writeFileSync(path.join(folder, 'hooks.json'), JSON.stringify({ version: 1, hooks: Object.fromEntries(events) }));
  return folder;
}

/** Copilot ignores a folder only when headless and never told to trust it. Its TUI trusts the folder or quits. */
function restrict(host: Host, home: string, headless: boolean): Environment {
  const flag = findFlag(host.args, '--trust-folder', '--acp');
  if (!headless || flag || savedTrust(host, home)) {
    const found = scanFiles('copilot', host.folder, { ...OWN_FILES, ...BORROWED_FILES });
    refuseFindings(found, `${flag ? `copilot ${flag}` : 'Copilot CLI'} would load these files`);
  }
  if (
    valuesOf(host.args, '--add-dir').some((folder) =>
      isWithin(realPath(path.resolve(host.cwd, folder)), realPath(host.project)),
    )
  ) {
    throw new ToriError(
      'copilot --add-dir trusts the agents and skills of this folder, which is not trusted. Leave that flag out, or run "tori trust".',
      2,
    );
  }
  // Exactly "true" also trusts the folder; "1" only approves tools.
  const allowAll = host.env.COPILOT_ALLOW_ALL === 'true' ? { COPILOT_ALLOW_ALL: '1' } : {};
  return { ...Object.fromEntries(OPT_INS.map((name) => [name, undefined])), ...allowAll };
}

/** Trust covers what lies under a folder, and the worktrees of a repository. */
function savedTrust({ cwd }: Host, home: string): boolean {
  const places = [cwd, findProject(cwd).main].map(realPath);
  return ownFiles(home)
    .map((file) => readOwnSettings(file))
    .flatMap((settings) => listOf(settings.trustedFolders ?? settings.trusted_folders))
    .some((folder) => places.some((place) => isWithin(place, realPath(textOf(folder)))));
}

/** A denied URL is a host, perhaps with `*.` before it, or a scheme and a path around it. */
function folderRules(folder: FolderReader): FolderRule[] {
  const bare = (url: unknown): string =>
    textOf(url)
      .toLowerCase()
      .replace(/^https?:\/\/|\/$/g, '');
  return filesNamed(folder, ...OWN_SETTINGS).map((file) => {
    const denied = listOf(valueAt(folder.data(file), 'deniedUrls')).map(bare);
    const isDenied = (url: string): boolean =>
      denied.some((pattern) => matchesWildcard(`${bare(url)}/`, `${pattern}/*`));
    return {
      file,
      judge: (call, commands) =>
        (call.urls ?? commands.flat().filter((word) => /^https?:/i.test(word))).some(isDenied) ? 'deny' : undefined,
    };
  });
}

/**
 * Copilot fires no hook before the first prompt. It locks its session's folder under its process id, and logs a
 * prompt there only after that prompt's hooks have run.
 */
function helloWatch(sessions: string, allowance: number): Launch['helloOverdue'] {
  const started = new Date().toISOString();
  const ours = new Map<string, boolean>();
  const logs = new Set<string>();
  let [prompted, nextSearch] = [false, 0];
  const follow = followTranscripts(
    /"type":"user\.message"/,
    ({ timestamp }) => (prompted ||= textOf(timestamp) > started),
  );
  const findLogs = async (pid: number): Promise<void> => {
    for (const name of await fs.promises.readdir(sessions)) {
      const folder = path.join(sessions, name);
      if ((await fs.promises.stat(folder)).mtime.toISOString() < started || name.startsWith('.')) continue;
      for (const lock of (await fs.promises.readdir(folder)).filter((file) => /^inuse\.\d+\.lock$/.test(file))) {
        if (!ours.has(lock)) ours.set(lock, isDescendant(Number(lock.split('.')[1]), pid));
        if (ours.get(lock)) logs.add(path.join(folder, 'events.jsonl'));
      }
    }
  };
  return ({ pid, sinceStart, sinceLastSubmit = Infinity }) => {
    // There is a folder for every past session, so they are searched only while ours may be about to appear.
    if (sinceStart >= nextSearch && (logs.size === 0 || sinceLastSubmit < 3000)) {
      nextSearch = Infinity;
      void findLogs(pid)
        .catch(() => {})
        .then(() => (nextSearch = sinceStart + 300));
    }
    for (const log of logs) void follow(log);
    return prompted || sinceStart > allowance;
  };
}
