import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf, ToriError } from '../../errors.ts';
import { packageFile } from '../../package-root.ts';
import { isWithin } from '../../paths.ts';
import type { Call } from '../../session/events.ts';
import { type Fields, parseData } from '../../settings/parse.ts';
import { children, type Find, itself, plugins } from '../../trust/finders.ts';
import type { Adapter, Host, Launch, ToolServer } from '../adapter.ts';
import { opencodeHooks, permissionName } from './hooks.ts';
import {
  asksForHelp,
  findFlag,
  refuseUngated,
  requireSameFolder,
  RUNS_ELSEWHERE,
  valuesOf,
  wordsOf,
} from '../shared/args.ts';
import { each, filesNamed, mcpServer, refuseFindings, scanFiles, unlistable, unreadable } from '../shared/findings.ts';
import { type FolderRule, matchesWildcard, strictestOf } from '../shared/folder-rules.ts';
import { withOwnTools } from '../shared/own-tools.ts';
import { listOf, objectOf } from '../shared/payload.ts';
import { startAllowance } from '../shared/start.ts';

const CONFIGS = ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc'];
const TAKES_VALUE = /^(-[ms]|--(model|session|prompt|agent|port|hostname|log-level|mdns-domain|cors|replay-limit))$/;
const ERRANDS = /^(completion|mcp|providers|auth|upgrade|uninstall|models|stats|export|import|session|plugin|plug|db)$/;
const SERVERS = /^(serve|web|acp)$/;
/** opencode skips a plugin that fails to load. This permission matches every tool, and only the plugin lifts it. */
const LOCK = '***';

/** opencode fills in `{env:…}` before it parses a file, which could spell any key. */
const spelledKeys: Find = (file, folder) =>
  Object.keys(objectOf(folder.data(file)))
    .filter((key) => key.includes('{'))
    .map((key) => ({ what: `setting ${key}` }));
const CONFIG_PLUGINS = [plugins('plugin', 'plugin'), plugins('plugins', 'plugin'), spelledKeys, unreadable];
/** What opencode imports even when it is told to ignore the project's settings. */
const ALWAYS_LOADED = {
  ...forEvery(['.opencode/plugin', '.opencode/plugins'], [each(itself('plugin')), unlistable]),
  ...forEvery(CONFIGS, CONFIG_PLUGINS),
};
const SETTINGS = {
  ...forEvery(['.opencode/tool', '.opencode/tools'], [each(itself('custom tool'))]),
  ...forEvery(['tui.json', '.opencode/tui.json'], [plugins('plugin', 'TUI plugin')]),
  ...forEvery(CONFIGS, [
    children('mcp', /./, mcpServer),
    children('formatter', /./, (name) => `formatter "${name}"`),
    children('lsp', /./, (name) => `language server "${name}"`),
    children('provider', /./, (name) => `model provider "${name}"`),
  ]),
};

export const opencode: Adapter = {
  name: 'opencode',
  title: 'opencode',
  programs: ['opencode'],
  packages: ['opencode-ai'],
  support: {
    tested: '1.19.5',
    hooks: 'A plugin, through `OPENCODE_CONFIG_CONTENT`. Every tool is denied until it has loaded',
    asks: "tori's prompt",
    ownChecks: 'Tools whose `permission` is `ask`, without `--auto`',
    untrusted:
      "The folder's settings, language servers and formatters are off; its deny and ask rules stay. A folder with plugins is refused",
    limits: [
      'Commands that you type yourself after `!`, and those in a custom command, are not gated or recorded.',
      'What your own plugins do outside a tool call is not gated.',
    ],
  },
  guardFiles: [
    'opencode.json',
    'opencode.jsonc',
    'opencode/config.json',
    ...['.opencode', '.config/opencode'].flatMap((folder) =>
      ['plugin', 'plugins', 'tool', 'tools'].map((name) => `${folder}/${name}/`),
    ),
  ],
  account: (env) => path.join(env.XDG_DATA_HOME || path.join(homedir(), '.local/share'), 'opencode'),
  state: (env) => [
    path.join(env.XDG_CONFIG_HOME || path.join(homedir(), '.config'), 'opencode'),
    path.join(env.XDG_STATE_HOME || path.join(homedir(), '.local/state'), 'opencode'),
    path.join(env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'opencode'),
  ],
  scan: (folder) => [ALWAYS_LOADED, SETTINGS].flatMap((files) => scanFiles('opencode', folder, files)),
  isErrand: (args) => asksForHelp(args) || ERRANDS.test(args[0] ?? '') || /^agent list$/.test(args.join(' ')),
  onePrompt: (args, prompt) => ['run', ...args, '--', prompt],
  launch: (host) => launch(withOwnTools(host, (server, tool) => `${server}_${tool}`)),
};

function forEvery(files: string[], finders: Find[]): Record<string, Find[]> {
  return Object.fromEntries(files.map((file) => [file, finders]));
}

function launch(host: Host): Launch {
  const [first = ''] = wordsOf(host.args, TAKES_VALUE);
  refuseArguments(host, first);
  const restricted = !host.trusted;
  if (restricted)
    refuseFindings(
      scanFiles('opencode', host.folder, ALWAYS_LOADED),
      "opencode cannot be told to ignore a folder's plugins",
    );
  const [source = 'latest'] = valuesOf(host.args, '-s', '--session');
  const { PATH, gitShim } = withoutGitShim(host);
  const forkOf = findFlag(host.args, '--fork') && source;
  return {
    args: host.args,
    env: {
      PATH,
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        ...injectedConfig(host, gitShim),
        ...(restricted && { lsp: false, formatter: false }),
      }),
      ...(restricted && { OPENCODE_DISABLE_PROJECT_CONFIG: '1' }),
    },
    headless: SERVERS.test(first) || (first === 'run' && !findFlag(host.args, '-i', '--interactive')),
    folderRule: restricted ? strictestOf(folderRules(host)) : undefined,
    // The lock holds meanwhile, and opencode may first install packages. A server loads plugins at its first request.
    helloOverdue: ({ sinceStart }) => !SERVERS.test(first) && sinceStart > startAllowance(host) + 60_000,
    ...opencodeHooks(host, {
      auto: findFlag(host.args, '--auto', '--yolo', '--dangerously-skip-permissions') !== undefined,
      forkOf,
    }),
  };
}

function refuseArguments(host: Host, first: string): void {
  const pure = findFlag(host.args, '--pure')
    ? 'opencode --pure'
    : /^(1|true)$/i.test(host.env.OPENCODE_PURE ?? '') && 'OPENCODE_PURE';
  if (pure) refuseUngated(pure, 'turns plugins off', 'Leave it out.');
  const elsewhere = first === 'attach' ? first : findFlag(host.args, '--attach');
  if (elsewhere)
    refuseUngated(
      `opencode ${elsewhere}`,
      RUNS_ELSEWHERE,
      'Run the server under tori instead: tori wrap opencode serve.',
    );
  if (first === 'pr' && !host.trusted) {
    throw new ToriError(
      'opencode pr would load the plugins of a branch that tori has not scanned. Check the branch out first, then run tori wrap opencode.',
      2,
    );
  }
  const isFolder =
    !/^(run|serve|web|acp|pr|github|debug|agent)$/.test(first) &&
    statSync(path.resolve(host.cwd, first), { throwIfNoEntry: false })?.isDirectory();
  requireSameFolder(host, [...valuesOf(host.args, '--dir'), ...(isFolder ? [first] : [])]);
}

/**
 * opencode runs git a dozen times a step for its own history. In a trusted project those need not pass through tori's
 * `git`, which the plugin puts back for the model's commands.
 */
function withoutGitShim({ env, runFolder, trusted }: Host): { PATH?: string; gitShim?: string } {
  const folders = env.PATH?.split(':');
  const gitShim = folders?.find((folder) => trusted && isWithin(folder, runFolder) && existsSync(`${folder}/git`));
  return { PATH: folders?.filter((folder) => folder !== gitShim).join(':'), gitShim };
}

/** The person's own `OPENCODE_CONFIG_CONTENT`, with the plugin and its lock added. */
function injectedConfig({ env, relayFile, toolServer }: Host, gitShim: string | undefined): Fields {
  const ownConfig = env.OPENCODE_CONFIG_CONTENT ?? '';
  let own: Fields;
  try {
    own = objectOf(parseData('OPENCODE_CONFIG_CONTENT', ownConfig));
  } catch (error) {
    throw new ToriError(`${messageOf(error)}. Mend that variable, so that tori can add its plugin to it.`, 2);
  }
  const plugin = [
    pathToFileURL(packageFile('dist/opencode-plugin.js')).href,
    { relayFile, lock: LOCK, ownConfig, gitShim },
  ];
  return {
    ...own,
    ...(toolServer && { mcp: { ...objectOf(own.mcp), [toolServer.name]: localServer(toolServer) } }),
    plugin: [...listOf(own.plugin), plugin],
    permission: { ...tableOf(own.permission), [LOCK]: 'deny' },
  };
}

function localServer({ command, args, env }: ToolServer): Fields {
  return { type: 'local', command: [command, ...args], environment: env };
}

/** `permission` maps a tool to patterns, and the last pattern that matches decides. */
function folderRules({ folder, project }: Host): FolderRule[] {
  return filesNamed(folder, ...CONFIGS).map((file) => {
    const rules = Object.entries(tableOf(objectOf(folder.data(file)).permission)).flatMap(([tool, patterns]) =>
      Object.entries(tableOf(patterns)).map(([pattern, action]) => ({ tool, pattern, action })),
    );
    const judge: FolderRule['judge'] = (call, commands) => {
      const name = permissionName(call);
      const actions = subjectsOf(call, commands, project).map(
        (subject) =>
          rules.findLast(({ tool, pattern }) => matchesWildcard(name, tool) && matches(subject, pattern))?.action,
      );
      return (['deny', 'ask'] as const).find((action) => actions.includes(action));
    };
    return { file, judge };
  });
}

/** A bare action stands for every pattern. */
function tableOf(value: unknown): Fields {
  return typeof value === 'string' ? { '*': value } : objectOf(value);
}

function subjectsOf(call: Call, commands: string[][], project: string): string[] {
  if (commands.length > 0) return commands.map((words) => words.join(' '));
  if (call.tool === 'search') return [call.input ?? ''];
  return call.urls ?? call.files?.map((file) => path.relative(project, file.path)) ?? [call.command ?? ''];
}

/** `git push *` also matches `git push`. */
function matches(subject: string, pattern: string): boolean {
  return (
    matchesWildcard(subject, pattern) || (pattern.endsWith(' *') && matchesWildcard(subject, pattern.slice(0, -2)))
  );
}
