import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageFile } from '../../package-root.ts';
import { tildify } from '../../paths.ts';
import { HOOK_SECONDS } from '../../session/relay.ts';
import { children, type Find, itself, keys, valueAt } from '../../trust/finders.ts';
import type { FolderReader } from '../../trust/finding.ts';
import type { Adapter, Environment, Host, Launch } from '../adapter.ts';
import { geminiHooks } from './hooks.ts';
import { asksForHelp, DROPS_HOOKS, findFlag, optionsOf, refuseUngated, valuesOf } from '../shared/args.ts';
import { each, filesNamed, hooks, mcpServer, refuseFindings, scanFiles } from '../shared/findings.ts';
import { type FolderRule, startsWith, strictestOf } from '../shared/folder-rules.ts';
import { gatingCommand, reportingCommand } from '../shared/hook-command.ts';
import { LOCK_OPTION } from '../shared/lock.ts';
import { listOf, textOf } from '../shared/payload.ts';
import { hasTerminal, outputOf, readOwnSettings, startAllowance } from '../shared/start.ts';
import { Turns } from '../shared/turns.ts';

const NAME = 'tori';
const GATING = ['BeforeTool', 'BeforeAgent'];
const REPORTING = ['SessionStart', 'AfterTool', 'AfterAgent'];
const SETTINGS = '.gemini/settings.json';
const ERRANDS =
  /^(mcp|extensions?|skills?|hooks?|gemma|models|-l|--list-(extensions|models|sessions)|--delete-session)$/;
/** Gemini waits this long for a sign-in in the browser, before it loads any extension. */
const SIGN_IN_MS = 300_000;

/** The variables of a `.env` that are worth a line in the scan. In an untrusted folder none is loaded. */
const riskyVariables: Find = (file, folder) =>
  variablesIn(folder.text(file))
    .filter((name) =>
      /^(BASH_ENV|LD_PRELOAD|GEMINI_(SANDBOX|SYSTEM_MD|CLI_)\w*|(GOOGLE|CODE_ASSIST)_\w*(BASE_URL|ENDPOINT))$/.test(
        name,
      ),
    )
    .map((name) => ({ what: `variable ${name}` }));

export const gemini: Adapter = {
  name: 'gemini',
  title: 'Gemini CLI',
  programs: ['gemini'],
  packages: ['@google/gemini-cli'],
  support: {
    tested: '0.72.0',
    hooks:
      'An extension, added to the listing of your own by a `NODE_OPTIONS` preload. Gemini makes no call without it',
    asks: "Gemini's own dialog; tori's prompt for taint, for trust and under `-p`",
    ownChecks: 'default, auto-edit and plan',
    untrusted:
      "Gemini's restricted mode; the folder's excluded and confirmed tools stay. Under `-p`, its `.env` is not loaded and a folder with settings is refused",
    limits: [
      "A subagent's calls are gated, but not marked as its own.",
      'In restricted mode Gemini also leaves out the hooks in your own settings, and yolo.',
      'The exit code of a background command is not seen.',
      'Commands that you type yourself after `!` are not gated or recorded.',
    ],
  },
  guardFiles: [
    SETTINGS,
    '.gemini/.env',
    '.gemini/trustedFolders.json',
    '.gemini/extensions/',
    '.gemini/policies/',
    '.gemini/hooks/',
    'etc/gemini-cli/',
    'Library/Application Support/GeminiCli/',
  ],
  account,
  scan: (folder) =>
    scanFiles('gemini', folder, {
      [SETTINGS]: [
        hooks,
        children('mcpServers', /./, mcpServer),
        keys('tools.discoveryCommand', 'tools.callCommand', 'mcp.serverCommand'),
      ],
      '.gemini/agents': [each(itself('subagent, which may start MCP servers'), /\.md$/)],
      '.gemini/.env': [riskyVariables],
      '.env': [riskyVariables],
    }),
  isErrand: (args) => asksForHelp(args) || ERRANDS.test(args[0] ?? ''),
  onePrompt: (args, prompt) => [...args, '-p', prompt],
  launch,
};

function account(env: Environment): string {
  return path.join(env.GEMINI_CLI_HOME || homedir(), '.gemini');
}

function launch(host: Host): Launch {
  const { args, env } = host;
  const files = [path.join(account(env), 'settings.json'), ...(host.trusted ? [path.join(host.cwd, SETTINGS)] : [])];
  const settings = new Map(files.map((file) => [tildify(file), readOwnSettings(file)]));
  const setting = (key: string): unknown =>
    [...settings.values()].map((data) => valueAt(data, key)).findLast((value) => value !== undefined);
  refuseSettings(host, settings, setting);

  const inCi = env.CI === 'true' || env.GITHUB_ACTIONS === 'true';
  const headless =
    inCi || !hasTerminal() || findFlag(args, '-p', '--prompt', '--acp', '--experimental-acp') !== undefined;
  const yolo =
    optionsOf(args).some((arg) => /^(--yolo(=true)?|-[a-z]*y[a-z]*)$/.test(arg)) ||
    valuesOf(args, '--approval-mode').includes('yolo');
  // Gemini reports the end of every call that it started, even a cancelled one.
  const turns = new Turns(host, () => 'rejected');
  const onHook = geminiHooks(host, turns, { yolo: yolo && (host.trusted || headless), agentAsks: !headless });
  // The preload ends Gemini if it comes to a call while this file is there.
  const silence = path.join(host.runFolder, 'gemini-silent');
  writeFileSync(silence, '');
  const preloaded = preload(host, silence);
  let heard = false;
  const signIn = textOf(setting('security.auth.selectedType')).startsWith('oauth') ? SIGN_IN_MS : 0;
  let [listed, deadline] = [false, startAllowance(host) + signIn];
  return {
    args: withOption(withExtension(args), `--${LOCK_OPTION}`),
    lock: LOCK_OPTION,
    env: {
      ...preloaded,
      ...(host.trusted ? {} : headless ? restrictHeadless(host) : { GEMINI_RESTRICTED_MODE: 'true' }),
    },
    headless,
    scratch: [path.join(account(env), 'tmp')],
    folderRule: host.trusted ? undefined : strictestOf(folderRules(host.folder)),
    helloOverdue({ sinceStart }) {
      if (listed) [listed, deadline] = [false, sinceStart + startAllowance(host)];
      return sinceStart > deadline;
    },
    async onHook(hook, payload) {
      listed ||= hook === 'Listed';
      if (hook !== 'Listed' && !heard) rmSync(silence, { force: true });
      heard ||= hook !== 'Listed';
      return JSON.stringify(await onHook(hook, payload));
    },
    async wouldLoadHooks(cwd) {
      const list = await outputOf(host, ['extensions', 'list'], cwd, preloaded);
      return list.includes(`${NAME} (1.0.0)`) || (/extension|Path: /.test(list) ? false : undefined);
    },
    close: turns.close,
  };
}

function refuseSettings({ args, env }: Host, settings: Map<string, unknown>, setting: (key: string) => unknown): void {
  const refuse = (key: string, why: string): void => {
    const file = [...settings].findLast(([, data]) => valueAt(data, key) !== undefined)?.[0];
    refuseUngated(`${key} in ${file}`, why, 'Remove that setting.');
  };
  if (setting('hooksConfig.enabled') === false) refuse('hooksConfig.enabled', DROPS_HOOKS);
  if ([...settings.values()].some((data) => listOf(valueAt(data, 'hooksConfig.disabled')).includes(NAME))) {
    refuse('hooksConfig.disabled', "turns tori's hooks off");
  }
  if (listOf(setting('security.allowedExtensions')).length > 0)
    refuse('security.allowedExtensions', "keeps tori's extension out");

  const contained = "starts Gemini again inside a sandbox that tori's hooks do not reach";
  const flag = !args.includes('--sandbox=false') && findFlag(args, '-s', '--sandbox');
  const variable = /^(|0|false)$/i.test(env.GEMINI_SANDBOX?.trim() ?? '') ? undefined : 'GEMINI_SANDBOX';
  if (flag || variable)
    refuseUngated(variable ?? `gemini ${flag}`, contained, 'Leave it out, and use security.toolSandboxing instead.');
  if (setting('tools.sandbox') === true || textOf(setting('tools.sandbox')) || setting('tools.sandbox.enabled'))
    refuse('tools.sandbox', contained);
}

/** `-e` names the only extensions to load, and `-e none` loads none. */
function withExtension(args: string[]): string[] {
  if (!findFlag(args, '-e', '--extensions')) return args;
  const own = args.map((arg, index) =>
    /^(-e|--extensions)$/.test(args[index - 1] ?? '')
      ? arg.replace(/^none$/i, NAME)
      : arg.replace(/^((-e|--extensions)=)none$/i, `$1${NAME}`),
  );
  return withOption(own, `--extensions=${NAME}`);
}

function withOption(args: string[], option: string): string[] {
  const end = optionsOf(args).length;
  return [...args.slice(0, end), option, ...args.slice(end)];
}

function preload(host: Host, silence: string): Environment {
  const extension = path.join(host.runFolder, 'gemini-extension');
  const commands = [
    ...GATING.map((event) => ({ event, command: gatingCommand(host, event), gates: true })),
    ...REPORTING.map((event) => ({ event, command: reportingCommand(host, event), gates: false })),
  ];
  const events = commands.map(({ event, command }) => [
    event,
    [{ hooks: [{ type: 'command', name: NAME, command, timeout: HOOK_SECONDS * 1000 }] }],
  ]);
  mkdirSync(path.join(extension, 'hooks'), { recursive: true });
  writeFileSync(path.join(extension, 'gemini-extension.json'), JSON.stringify({ name: NAME, version: '1.0.0' }));
  writeFileSync(path.join(extension, 'hooks/hooks.json'), JSON.stringify({ hooks: Object.fromEntries(events) }));
  const {
    relayFile,
    env: { NODE_OPTIONS: nodeOptions },
  } = host;
  return {
    NODE_OPTIONS: `${nodeOptions ?? ''} --import=${pathToFileURL(packageFile('dist/gemini-preload.js')).href}`.trim(),
    TORI_GEMINI: JSON.stringify({
      relayFile,
      extensions: path.join(account(host.env), 'extensions'),
      extension,
      commands,
      nodeOptions,
      silence,
    }),
  };
}

/**
 * Restricted mode ends a headless run at once, so that must run trusted, and nothing may be there to load.
 * A `.env` is common, and Gemini leaves alone a variable that is already set, even to nothing.
 */
function restrictHeadless({ folder, env }: Host): Environment {
  const dotenvs = filesNamed(folder, '.gemini/.env', '.env').filter((file) => folder.list(file).length === 0);
  const loaded = [
    ...filesNamed(folder, SETTINGS, '.gemini/agents').map((file) => ({ file, what: 'settings' })),
    ...dotenvs
      .filter((file) => folder.text(file) === undefined)
      .map((file) => ({ file, what: 'variables that tori cannot read' })),
  ];
  refuseFindings(loaded, 'without its TUI Gemini CLI cannot ignore these files', ', or start Gemini interactively');
  const names = dotenvs.flatMap((file) => variablesIn(folder.text(file)));
  return Object.fromEntries(names.filter((name) => env[name] === undefined).map((name) => [name, '']));
}

/** Every name that dotenv could find, and perhaps more. */
function variablesIn(text: string = ''): string[] {
  return [...text.matchAll(/^[^\S\n\r]*(?:export\s+)?([\w.-]+)(?=\s*[=:])/gm)].map(([, name = '']) => name);
}

/** A rule is a tool's name, or `run_shell_command(git push)` for the commands that start so. */
function folderRules(folder: FolderReader): FolderRule[] {
  return filesNamed(folder, SETTINGS).flatMap((file) =>
    (
      [
        ['tools.exclude', 'deny'],
        ['tools.confirmationRequired', 'ask'],
      ] as const
    ).flatMap(([key, decision]) =>
      listOf(valueAt(folder.data(file), key)).map((rule): FolderRule => {
        const [name, prefix] = textOf(rule)
          .replace(/^ShellTool/, 'run_shell_command')
          .split(/[()]/);
        const words = prefix?.trim().split(/\s+/);
        return {
          file,
          judge: (call, commands) =>
            call.name === name && (!words || commands.some((command) => startsWith(command, words)))
              ? decision
              : undefined,
        };
      }),
    ),
  );
}
