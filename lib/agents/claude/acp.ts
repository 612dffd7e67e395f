// Claude's ACP agent starts one Claude Code for each session, and takes its options from the request's `_meta`.
import { ToriError } from '../../errors.ts';
import type { Fields } from '../../settings/parse.ts';
import type { Bridge, Hooked } from '../acp.ts';
import type { Adapter, Host } from '../adapter.ts';
import { claude } from './index.ts';
import { recognise, type Recognised } from '../index.ts';
import { listOf, objectOf, textOf } from '../shared/payload.ts';

/** It runs Claude Code itself with the other arguments, which is how an editor logs in. */
const CLI = '--cli';

const claudeAcp: Adapter = {
  ...claude,
  programs: ['claude-agent-acp', 'claude-code-acp'],
  packages: ['@agentclientprotocol/claude-agent-acp', '@zed-industries/claude-agent-acp'],
  isErrand: (args) =>
    args.includes(CLI) ? claude.isErrand(args.filter((arg) => arg !== CLI)) : /^(-v|--version)$/.test(args[0] ?? ''),
};

export const claudeBridge: Bridge = { adapter: claudeAcp, installHooks, refuse };

function refuse(command: string[], found: Recognised | undefined): void {
  if (recognise(command, [claude]))
    throw new ToriError('claude does not speak ACP. Use tori wrap --acp claude-agent-acp.', 2);
  if (found?.adapter === claudeAcp && found.args.includes(CLI) && !claudeAcp.isErrand(found.args))
    throw new ToriError(`${CLI} starts Claude Code with no hooks. Run tori wrap claude in a terminal instead.`, 2);
}

async function installHooks(host: Host, params: Fields): Promise<Hooked> {
  const meta = objectOf(params._meta);
  const options = objectOf(objectOf(meta.claudeCode).options);
  const env = { ...objectOf(options.env) };
  const launch = await claude.launch({
    ...host,
    args: argumentsOf(options),
    env: { ...host.env, ...(env as Host['env']) },
  });
  for (const [name, value] of Object.entries({ ...host.env, ...launch.env }))
    if (value !== process.env[name]) env[name] = value;
  const { settings, 'setting-sources': sources, ...extraArgs } = flagsIn(launch.args);
  const settingSources = sources?.split(',').filter(Boolean);

  const approved = new Set<string>();
  return {
    ...launch,
    params: {
      ...params,
      _meta: {
        ...meta,
        claudeCode: { ...objectOf(meta.claudeCode), options: { ...options, settings, settingSources, extraArgs, env } },
      },
    },
    async onHook(hook, payload) {
      const answer = await launch.onHook(hook, payload);
      const [id, { permissionDecision }] = [
        objectOf(payload).tool_use_id,
        objectOf(JSON.parse(answer).hookSpecificOutput),
      ];
      if (permissionDecision === 'allow') approved.add(textOf(id));
      else approved.delete(textOf(id));
      return answer;
    },
    takeApproval: (id) => approved.delete(id),
  };
}

/** The editor's options as a command line, so that they are checked and merged as they are in a terminal. */
function argumentsOf({ extraArgs, settings, settingSources }: Fields): string[] {
  return Object.entries({
    settings: typeof settings === 'object' ? settings && JSON.stringify(settings) : settings,
    'setting-sources': settingSources && listOf(settingSources).join(','),
  })
    .filter(([, value]) => typeof value === 'string')
    .concat(Object.entries(objectOf(extraArgs)))
    .map(([name, value]) => (value === null ? `--${name}` : `--${name}=${value}`));
}

/** Null is a flag without a value. */
function flagsIn(args: string[]): Record<string, string | null> {
  const flags = args.flatMap((arg, index) => {
    const [, name, value] = /^--([^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
    const next = args[index + 1];
    return name ? [[name, value ?? (next === undefined || next.startsWith('--') ? null : next)]] : [];
  });
  return Object.fromEntries(flags);
}
