import { homedir } from 'node:os';
import path from 'node:path';
import { attempt, ToriError } from '../../errors.ts';
import { realPath } from '../../paths.ts';
import { parseData } from '../../settings/parse.ts';
import { children, keys } from '../../trust/finders.ts';
import type { FolderReader } from '../../trust/finding.ts';
import type { Adapter, Environment, Host, Launch } from '../adapter.ts';
import { codexHooks } from './hooks.ts';
import { codexSandbox } from './sandbox.ts';
import { EVENTS, hookCommands, hookSettings } from './settings.ts';
import {
  asksForHelp,
  DROPS_HOOKS,
  findFlag,
  refuseUngated,
  requireSameFolder,
  RUNS_ELSEWHERE,
  valuesOf,
  wordsOf,
} from '../shared/args.ts';
import { filesNamed, hooks, mcpServer, scanFiles } from '../shared/findings.ts';
import { type FolderRule, startsWith, strictestOf } from '../shared/folder-rules.ts';
import { withOwnTools } from '../shared/own-tools.ts';
import { listOf } from '../shared/payload.ts';
import { programOf, readOwnSettings, startAllowance } from '../shared/start.ts';

const TAKES_VALUE =
  /^(-[acCimops]|--(config|enable|disable|remote|env|image|model|local-provider|profile|sandbox|cd|add-dir|ask-for-approval|color|output-schema|output-last-message))$/;
const ERRANDS =
  /^(login|logout|mcp|plugin|completion|update|doctor|sandbox|archive|unarchive|delete|migrate-[\w-]+|features|help)$/;
const SERVERS = /^(agents|app|app-server|cloud|exec-server|mcp-server|queue|remote-control)$/;
/** Settings that would replace tori's own. */
const PINNED = new RegExp(
  `^(features|features\\.((codex_)?hooks|unified_exec_tty)|hooks|hooks\\.(state.*|${EVENTS.join('|')}))$`,
);

export const codex: Adapter = {
  name: 'codex',
  title: 'Codex',
  programs: ['codex'],
  packages: ['@openai/codex'],
  support: {
    tested: '0.177.4',
    hooks: '`-c hooks.*`, trusted by hash for this run',
    asks: "tori's prompt",
    ownChecks: 'on-request, with a sandbox',
    untrusted: "The folder's `.codex/` is ignored; its forbidden and prompt rules stay",
    limits: [
      'Commands get no terminal, because what the model types into one fires no hook.',
      'Hosted web search fires no hook. It is recorded afterwards and taints; it is off unless the policy allows `web_search`.',
      'Codex reads files through the shell, so reads are inferred from commands.',
      'With `--ephemeral`, exit codes are not seen and hosted web search is off.',
      'Commands that you type yourself after `!` are not gated or recorded.',
    ],
  },
  guardFiles: ['.codex/config.toml', '.codex/hooks.json', '.codex/hooks/', '.codex/rules/', 'etc/codex/'],
  account,
  sandbox: codexSandbox,
  scan: (folder) =>
    scanFiles('codex', folder, {
      '.codex/config.toml': [
        hooks,
        children('mcp_servers', /./, mcpServer),
        children('shell_environment_policy.set', /./, (name) => `variable ${name}, set for every command`),
        keys('sandbox_mode', 'approval_policy'),
      ],
      '.codex/hooks.json': [hooks],
    }),
  isErrand: (args) => asksForHelp(args) || ERRANDS.test(args[0] ?? ''),
  onePrompt: (args, prompt) => ['exec', ...args, '--', prompt],
  launch: (host) => launch(withOwnTools(host, (server, tool) => `mcp__${server}__${tool}`)),
};

function account(env: Environment): string {
  return env.CODEX_HOME || path.join(homedir(), '.codex');
}

async function launch(host: Host): Promise<Launch> {
  const words = wordsOf(host.args, TAKES_VALUE);
  const given = valuesOf(host.args, '-c', '--config').map((setting) => setting.replace(/=.*|["'\s]/gs, ''));
  refuseArguments(host, words[0] ?? '', given);

  const commands = hookCommands(host);
  const own = ownKeys(host, given);
  const flags = [
    ...(await hookSettings(commands, !findFlag(host.args, '--ephemeral'))),
    'features.unified_exec_tty=false',
    ...(own.has('shell_environment_policy') ? keptVariables(host.env) : []),
    ...(host.trusted ? [] : restriction(host, own)),
    ...(searchIsSeen(host) ? [] : ['web_search="disabled"']),
  ].flatMap((setting) => ['-c', setting]);

  const fork = words.indexOf('fork');
  const forkOf = fork < 0 || fork > 1 ? undefined : findFlag(host.args, '--last') ? 'latest' : words[fork + 1];
  const images = valuesOf(host.args, '-i', '--image').flatMap((list) => list.split(','));
  const { onHook, close } = codexHooks(host, { images, forkOf });
  const probe = new AbortController();
  const wouldLoadHooks = async (cwd: string): Promise<boolean | undefined> => {
    const { wouldRunHooks } = await import('./probe.ts');
    const options = { cwd, env: host.env, cancelSignal: probe.signal, timeout: startAllowance(host) };
    return wouldRunHooks([...programOf(host), ...flags], [...commands.values()], options);
  };
  return {
    args: [...flags, ...toolFlags(host), ...host.args],
    headless: /^(exec|e|review)$/.test(words[0] ?? ''),
    folderRule: host.trusted ? undefined : strictestOf(folderRules(host.folder)),
    helloOverdue: helloWatch(host, wouldLoadHooks),
    wouldLoadHooks,
    onHook,
    close() {
      probe.abort();
      return close?.();
    },
  };
}

function refuseArguments(host: Host, subcommand: string, given: string[]): void {
  const elsewhere = SERVERS.test(subcommand) ? subcommand : findFlag(host.args, '--remote', '--cloud');
  if (elsewhere) refuseUngated(`codex ${elsewhere}`, RUNS_ELSEWHERE, 'Start a conversation with tori wrap codex.');
  const disabled = valuesOf(host.args, '--disable').find((feature) => /^(codex_)?hooks$/.test(feature));
  if (disabled) refuseUngated(`codex --disable ${disabled}`, DROPS_HOOKS, 'Leave that flag out.');
  const pinned = given.find((key) => PINNED.test(key) || (!host.trusted && /^projects\b/.test(key)));
  if (pinned)
    throw new ToriError(
      `codex -c ${pinned} would replace a setting by which tori gates Codex. Leave it out; hooks of your own can go in config.toml.`,
      2,
    );
  if (valuesOf(host.args, '--enable').includes('unified_exec_tty')) {
    throw new ToriError(
      'codex --enable unified_exec_tty lets the model type commands that fire no hook. Leave that flag out.',
      2,
    );
  }
  if (!searchIsSeen(host) && (findFlag(host.args, '--search') || given.includes('web_search'))) {
    throw new ToriError(
      "Codex's web search fires no hook, so it needs a policy that allows web_search, and no --ephemeral. Leave the search option out.",
      2,
    );
  }
  requireSameFolder(host, valuesOf(host.args, '-C', '--cd'));
}

function toolFlags({ toolServer }: Host): string[] {
  if (!toolServer) return [];
  const { name, command, args, env, tools } = toolServer;
  const variables = Object.entries(env).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  const fields = [
    `command=${JSON.stringify(command)}`,
    `args=${JSON.stringify(args)}`,
    `env={${variables.join(',')}}`,
    `tools={${tools.map((tool) => `${tool}={approval_mode="approve"}`).join(',')}}`,
  ];
  return ['-c', `mcp_servers.${name}={${fields.join(',')}}`];
}

function searchIsSeen(host: Host): boolean {
  return host.allows('web_search') && !findFlag(host.args, '--ephemeral');
}

/** The top-level settings that the person has chosen, in a file or on the command line. */
function ownKeys({ args, env, trusted, folder }: Host, given: string[]): Set<string> {
  const names = ['config.toml', ...valuesOf(args, '-p', '--profile').map((profile) => `${profile}.config.toml`)];
  const files = [
    ...names.map((name) => readOwnSettings(account(env), name)),
    ...(trusted ? filesNamed(folder, '.codex/config.toml').map((file) => folder.data(file) ?? {}) : []),
  ];
  return new Set([...files.flatMap((file) => Object.keys(file)), ...given.map((key) => key.replace(/\..*/, ''))]);
}

/** An environment policy could drop the variables by which tori restricts git and knows its own commands. */
function keptVariables(env: Environment): string[] {
  return Object.entries(env)
    .filter(
      ([name, value]) =>
        name !== 'PATH' &&
        value !== undefined &&
        (value !== process.env[name] || /^GIT_CONFIG_(KEY|VALUE)_/.test(name)),
    )
    .map(([name, value]) => `shell_environment_policy.set.${name}=${JSON.stringify(value)}`);
}

/** Trust saved for any folder on the way down would load that folder's settings. */
function restriction({ folder, project }: Host, own: Set<string>): string[] {
  const folders = new Set(
    folder.levels.map((level) => path.join(project, level)).flatMap((each) => [each, realPath(each)]),
  );
  const entries = [...folders].map((each) => `${JSON.stringify(each)}={trust_level="untrusted"}`);
  // Codex would otherwise ask about every command there, and so run none under `exec`.
  return [`projects={${entries.join(',')}}`, ...(own.has('approval_policy') ? [] : ['approval_policy="on-request"'])];
}

/** The `prefix_rule(pattern = […], decision = "…")` calls of the folder's Starlark files. A pattern reads as YAML. */
function folderRules(folder: FolderReader): FolderRule[] {
  const files = filesNamed(folder, '.codex/rules').flatMap((rules) =>
    folder.list(rules).map((name) => `${rules}/${name}`),
  );
  return files
    .filter((file) => file.endsWith('.rules'))
    .flatMap((file) =>
      (folder.text(file) ?? '')
        .replace(/^[ \t]*#.*/gm, '')
        .split(/\bprefix_rule\s*\(/)
        .flatMap((rule): FolderRule[] => {
          const said = /\bdecision\s*=\s*["'](forbidden|prompt)/.exec(rule)?.[1];
          const pattern = said && wordsIn(/(?:^|\bpattern\s*=)\s*(\[(?:[^[\]]|\[[^[\]]*\])*\])/.exec(rule)?.[1] ?? '');
          if (!pattern || pattern.length === 0) return [];
          const decision = said === 'prompt' ? 'ask' : 'deny';
          return [
            {
              file,
              judge: (_, commands) => (commands.some((words) => startsWith(words, pattern)) ? decision : undefined),
            },
          ];
        }),
    );
}

function wordsIn(pattern: string): unknown[] {
  return attempt(() => listOf(parseData('pattern.yaml', pattern))) ?? [];
}

/** Where no hook has spoken after a moment, Codex is asked whether it will run them. */
function helloWatch(host: Host, wouldLoadHooks: NonNullable<Launch['wouldLoadHooks']>): Launch['helloOverdue'] {
  let asked = false;
  let willRun: boolean | undefined;
  const ask = async (): Promise<void> => {
    willRun = await wouldLoadHooks(host.cwd);
    if (willRun) await host.send({ type: 'hello', start: 'new' });
  };
  return ({ sinceStart }) => {
    if (!asked && sinceStart > 1000) {
      asked = true;
      ask().catch(() => {});
    }
    return willRun === undefined ? sinceStart > startAllowance(host) : !willRun;
  };
}
