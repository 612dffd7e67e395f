import { homedir } from 'node:os';
import path from 'node:path';
import { ToriError } from '../../errors.ts';
import { packageFile } from '../../package-root.ts';
import type { Call, FileUse, Outcome } from '../../session/events.ts';
import type { Fields } from '../../settings/parse.ts';
import { children, itself, keys, plugins } from '../../trust/finders.ts';
import type { Finding, FolderReader } from '../../trust/finding.ts';
import type { Adapter, Host, Launch } from '../adapter.ts';
import { asksForHelp, findFlag, valuesOf } from '../shared/args.ts';
import { each, filesNamed, mcpServer, refuseFindings, scanFiles, unlistable, unreadable } from '../shared/findings.ts';
import { LOCK_OPTION } from '../shared/lock.ts';
import { absolute, numberOf, objectOf, required, textOf } from '../shared/payload.ts';
import { hasTerminal, outputOf, startAllowance } from '../shared/start.ts';
import { Turns } from '../shared/turns.ts';

export const pi: Adapter = {
  name: 'pi',
  title: 'pi',
  programs: ['pi'],
  packages: ['@earendil-works/pi-coding-agent', '@mariozechner/pi-coding-agent'],
  support: {
    tested: '1.11.0',
    hooks: 'An extension, through `-e`. pi does not start without it',
    asks: "tori's prompt",
    ownChecks: 'None: pi has no prompts',
    untrusted: "The folder's `.pi/` is ignored, through `--no-approve`. A pi without that flag does not start",
    limits: [
      'What your own extensions do outside a tool call is not gated.',
      'Commands that you type yourself after `!` are not gated or recorded.',
    ],
  },
  guardFiles: [
    '.pi/settings.json',
    '.pi/extensions/',
    '.pi/mcp.json',
    '.pi/agent/settings.json',
    '.pi/agent/extensions/',
    '.pi/agent/mcp.json',
    '.pi/agent/trust.json',
  ],
  account: (env) => env.PI_CODING_AGENT_DIR || path.join(homedir(), '.pi/agent'),
  scan,
  isErrand: (args) =>
    asksForHelp(args) ||
    /^(install|remove|uninstall|update|list|config|auth|mcp|--export|--list-models)$/.test(args[0] ?? ''),
  onePrompt: (args, prompt) => [...args, '-p', prompt],
  launch,
};

function scan(folder: FolderReader): Finding[] {
  return scanFiles('pi', folder, {
    '.pi/extensions': [each(itself('extension')), unlistable],
    '.pi/mcp.json': [children('mcpServers', /./, mcpServer)],
    '.pi/settings.json': [
      plugins('extensions', 'extension'),
      plugins('packages', 'package'),
      keys('shellCommandPrefix', 'shellPath', 'npmCommand', 'sessionDir'),
      unreadable,
    ],
  });
}

async function launch(host: Host): Promise<Launch> {
  const turns = new Turns(host);
  const extension = ['-e', packageFile('dist/pi-extension.js')];
  return {
    args: [...extension, `--${LOCK_OPTION}=1`, ...(host.trusted ? [] : await restriction(host)), ...host.args],
    lock: LOCK_OPTION,
    env: { TORI_RELAY: host.relayFile },
    headless:
      !hasTerminal() ||
      findFlag(host.args, '-p', '--print') !== undefined ||
      valuesOf(host.args, '--mode').some((mode) => mode !== 'text'),
    // The picker of `--resume` comes before any extension is loaded.
    helloOverdue: ({ sinceStart, sinceLastSubmit = 0 }) =>
      (findFlag(host.args, '-r', '--resume') ? sinceLastSubmit : sinceStart) > startAllowance(host),
    onHook: async (hook, payload) => (await onHook(host, turns, hook, objectOf(payload))) ?? '',
    async wouldLoadHooks(cwd) {
      // The help lists the options that extensions have registered.
      const help = await outputOf(host, [...extension, '--no-extensions', '--help'], cwd, { TORI_RELAY: '' });
      return help.includes('--no-extensions') ? help.includes(`--${LOCK_OPTION}`) : undefined;
    },
    close: turns.close,
  };
}

async function restriction(host: Host): Promise<string[]> {
  const approves = findFlag(host.args, '--approve', '-a');
  if (approves)
    throw new ToriError(
      `pi ${approves} loads this folder's settings, and the folder is not trusted. Leave that flag out, or run "tori trust".`,
      2,
    );
  if (filesNamed(host.folder, '.pi', '.agents/skills').length === 0) return [];
  const found = scan(host.folder);
  if (!findFlag(host.args, '--session-dir', '--no-session') && !host.env.PI_CODING_AGENT_SESSION_DIR) {
    refuseFindings(
      found.filter(({ what }) => what === 'setting sessionDir'),
      'pi would write its transcript where the folder says',
      ', or give --session-dir',
    );
  }
  // A pi that does not know the flag complains only after it has loaded the folder's extensions.
  const help = await outputOf(host, ['--no-extensions', '--help'], host.runFolder);
  if (help.includes('--no-approve')) return ['--no-approve'];
  refuseFindings(found, 'this version of pi cannot ignore its files', ', or update pi');
  return [];
}

/** The answer is why a call is blocked, a note for the model with a prompt, or a turn's badges. */
async function onHook(host: Host, turns: Turns, hook: string, payload: Fields): Promise<string | undefined> {
  switch (hook) {
    case 'load':
    case 'session_start': {
      const [conversation, forkOf] = [payload.session, payload.parent].map((id) => textOf(id) || undefined);
      const start = payload.resumed ? 'resumed' : payload.reason === 'new' ? 'cleared' : 'new';
      await host.send({ type: 'hello', conversation, start, forkOf });
      return undefined;
    }
    case 'before_agent_start': {
      // pi puts the contents of each `@file` argument in the prompt.
      const prompt = textOf(payload.prompt);
      const mentions = [...prompt.matchAll(/<file name="(\/[^"\n]*)">/g)].map(([, file = '']) => file);
      return turns.start(mentions.length > 0 ? prompt.replace(/<file name=".*<\/file>\n?/s, '') : prompt, mentions);
    }
    case 'tool_call': {
      const { decision, message } = await turns.gate(callOf(payload, textOf(payload.cwd) || host.cwd), {
        agentChecks: false,
        agentAsks: false,
      });
      return decision === 'allow' ? undefined : message || 'tori denied this call.';
    }
    case 'tool_result':
      await turns.finish(textOf(payload.toolCallId), outcomeOf(payload));
      return undefined;
    default:
      return turns.end(payload.aborted ? 'interrupted' : 'done');
  }
}

function callOf(payload: Fields, cwd: string): Call {
  const input = objectOf(payload.input);
  const call = { id: required(payload, 'toolCallId'), name: required(payload, 'toolName'), cwd };
  const files = (action: FileUse['action'], file: string): FileUse[] => [{ action, path: absolute(file, cwd) }];
  switch (call.name) {
    case 'bash':
      return { ...call, tool: 'shell', command: required(input, 'command') };
    case 'read':
      return { ...call, tool: 'read_file', files: files('read', required(input, 'path')) };
    case 'write':
      return { ...call, tool: 'write_file', files: files('write', required(input, 'path')) };
    case 'edit':
      return { ...call, tool: 'edit_file', files: files('edit', required(input, 'path')) };
    case 'grep':
    case 'find':
    case 'ls':
      return {
        ...call,
        tool: 'search',
        files: files(call.name === 'grep' ? 'read' : 'list', textOf(input.path)),
        input: textOf(input.pattern),
      };
    // Each call that a script makes is gated by itself.
    case 'codemode':
    case 'tool_search':
      return { ...call, tool: 'bookkeeping' };
    default:
      return { ...call, tool: 'external', input: JSON.stringify(input) };
  }
}

function outcomeOf({ toolName, content, isError, structuredContent }: Fields): Outcome {
  const output = [content]
    .flat()
    .map((part) => textOf(objectOf(part).text))
    .join('\n');
  if (toolName !== 'bash') return { status: isError ? 'failed' : 'ok', output };
  if (!isError) return { status: 'ok', exit: numberOf(objectOf(structuredContent).exit_code) ?? 0, output };
  if (/Command (timed out after \S+ seconds|aborted)$/.test(output)) return { status: 'interrupted', output };
  const code = /Command exited with code (\d+)$/.exec(output)?.[1];
  return { status: 'failed', exit: code ? Number(code) : undefined, output };
}
