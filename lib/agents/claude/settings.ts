// The settings that put tori's hooks into one run of Claude Code. None of the person's files is changed.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { messageOf, ToriError } from '../../errors.ts';
import { HOOK_SECONDS } from '../../session/relay.ts';
import type { Host } from '../adapter.ts';
import { BLOCKING_HOOKS, CHECK_IN, REPORTING_HOOKS } from './hooks.ts';
import { listOf, objectOf } from '../shared/payload.ts';

type Settings = Record<string, unknown>;

/** The arguments for Claude: the person's own, with their `--settings` merged into tori's. */
export async function injectSettings(host: Host): Promise<string[]> {
  const [given, afterSettings] = takeOption(host.args, '--settings');
  const [sources, args] = host.trusted ? [undefined, afterSettings] : takeOption(afterSettings, '--setting-sources');
  const own = given === undefined ? {} : await readOwn(given, host.cwd);
  const settings = claudeSettings(host, own);
  const file = path.join(host.runFolder, 'claude-settings.json');
  writeFileSync(file, JSON.stringify(settings), { mode: 0o600 });
  const keepsUser = sources === undefined || sources.split(',').some((source) => source.trim() === 'user');
  return [
    ...['--settings', file],
    ...(given !== undefined || 'permissions' in settings ? ['--plugin-dir', checkInPlugin(host)] : []),
    ...(host.trusted ? [] : ['--setting-sources', keepsUser ? 'user' : '']),
    ...args,
  ];
}

/** The person's settings, with tori's hooks and an untrusted folder's deny and ask rules added. */
function claudeSettings(host: Host, own: Settings): Settings {
  const hooks = { ...objectOf(own.hooks) };
  for (const event of [...BLOCKING_HOOKS, ...REPORTING_HOOKS]) {
    hooks[event] = [...listOf(hooks[event]), hook(host, event, BLOCKING_HOOKS.includes(event))];
  }
  // Pinned, or the folder could switch the hooks off, even in the middle of a run.
  const settings: Settings = { ...own, hooks, disableAllHooks: false };
  for (const kind of host.trusted ? [] : ['deny', 'ask']) {
    const [permissions, rules] = [objectOf(settings.permissions), folderRules(host, kind)];
    if (rules.length > 0) settings.permissions = { ...permissions, [kind]: [...listOf(permissions[kind]), ...rules] };
  }
  return settings;
}

/** The exec form, because a folder's `CLAUDE_CODE_SHELL_PREFIX` can swallow a hook that goes through a shell. */
function hook(host: Host, name: string, blocking: boolean): object {
  const [command, ...args] = host.relay(name);
  // A Stop hook that exits 2 makes Claude go on with its turn, which a dead tori would do for ever.
  const failure = blocking ? { args, onFailure: 'block' } : { args: [...args, '1'] };
  // Not waiting for a result's hook saves a quarter of what tori adds to a call. See OpenCalls for the order.
  const pace = name === 'PostToolUse' && { async: true };
  return { hooks: [{ type: 'command', command, timeout: HOOK_SECONDS, ...failure, ...pace }] };
}

/** One bad value voids the whole of `--settings`, hooks included. This plugin survives that, and blocks the prompt. */
function checkInPlugin(host: Host): string {
  const folder = path.join(host.runFolder, 'claude-plugin');
  mkdirSync(path.join(folder, '.claude-plugin'), { recursive: true });
  const manifest = { name: 'tori', hooks: { UserPromptSubmit: [hook(host, CHECK_IN, true)] } };
  writeFileSync(path.join(folder, '.claude-plugin/plugin.json'), JSON.stringify(manifest));
  return folder;
}

function folderRules({ folder, project }: Host, kind: string): unknown[] {
  return folder.levels.flatMap((level) =>
    ['settings.json', 'settings.local.json']
      .flatMap((name) => listOf(objectOf(objectOf(folder.data(path.join(level, '.claude', name))).permissions)[kind]))
      .filter((rule) => typeof rule === 'string')
      .map((rule) => anchor(rule, path.join(project, level))),
  );
}

export async function readOwn(given: string, cwd: string): Promise<Settings> {
  const file = given.trimStart().startsWith('{') ? undefined : path.resolve(cwd, given);
  try {
    const { parseData } = await import('../../settings/parse.ts');
    const own = objectOf(
      await parseData(
        `${file ?? '--settings'}`.replace(/(\.json)?$/, '.json'),
        file ? readFileSync(file, 'utf8') : given,
      ),
    );
    if (!file || !own.permissions) return own;
    const lists = Object.entries(objectOf(own.permissions)).map(([key, value]) => [
      key,
      Array.isArray(value) ? value.map((rule) => anchor(rule, path.dirname(file))) : value,
    ]);
    return { ...own, permissions: Object.fromEntries(lists) };
  } catch (error) {
    throw new ToriError(`Cannot merge your --settings with tori's hooks: ${messageOf(error)}`, 2);
  }
}

/** `Read(/x)` is relative to where its settings came from, which changes when the rule moves into tori's file. */
function anchor(rule: unknown, base: string): unknown {
  return typeof rule === 'string'
    ? rule.replace(/^(Read|Edit|Write)\(\/(?!\/)/, (_, tool) => `${tool}(/${base}/`)
    : rule;
}

/** The last value of an option, which is the one that Claude keeps, and the arguments without it. */
export function takeOption(args: string[], name: string): [value: string | undefined, rest: string[]] {
  const queue = [...args];
  const rest: string[] = [];
  let value: string | undefined;
  for (let arg = queue.shift(); arg !== undefined; arg = queue.shift()) {
    if (arg === '--') rest.push(arg, ...queue.splice(0));
    else if (arg === name) value = queue.shift() ?? '';
    else if (arg.startsWith(`${name}=`)) value = arg.slice(name.length + 1);
    else rest.push(arg);
  }
  return [value, rest];
}
