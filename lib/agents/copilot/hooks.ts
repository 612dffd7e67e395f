// Copilot CLI's hook payloads become events, and the session's replies become its answers.
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { BashStandIn } from '../../observe/bash-stand-in.ts';
import type { Call, FileUse, Outcome } from '../../session/events.ts';
import type { Fields } from '../../settings/parse.ts';
import type { Host, Launch } from '../adapter.ts';
import { newCallId } from '../shared/call-id.ts';
import { patchCall } from '../shared/patch.ts';
import { absolute, listOf, objectOf, required, textOf } from '../shared/payload.ts';
import { followTranscripts } from '../shared/transcript.ts';
import { Turns } from '../shared/turns.ts';

const BOOKKEEPING =
  /^((read|stop|list)_bash|(read|write)_agent|list_agents|skill|sql|session_store_sql|fetch_copilot_cli_documentation|ask_user|report_intent|update_todo|exit_plan_mode|task_complete|tool_search_tool\w*|lsp)$/;

const ABORT_POLL_MS = 300;

interface Run {
  /** The folder that holds each conversation's log. */
  sessions: string;
  headless: boolean;
  allowsAll: boolean;
  autopilot: boolean;
  bash?: BashStandIn;
}

export function copilotHooks(host: Host, run: Run): Pick<Launch, 'onHook' | 'close'> {
  const turns = new Turns(host);
  const started = new Date().toISOString();
  /** The calls that go on in the background, by the name of their shell. */
  const shells = new Map<string, string | undefined>();
  let { allowsAll, autopilot } = run;
  let conversation: string | undefined;
  let taken = Promise.resolve();

  // Hooks say nothing of Esc, or of the mode, which the person can change at any time.
  const follow = followTranscripts(/^\{"type":"(abort|session\.(permissions|mode)_changed)"/, async (record) => {
    const { allowAllPermissions, newMode } = objectOf(record.data);
    if (textOf(record.timestamp) < started) return;
    if (record.type === 'abort' && !record.agentId) await turns.end('interrupted');
    if (allowAllPermissions !== undefined) allowsAll = run.allowsAll || allowAllPermissions === true;
    if (newMode !== undefined) autopilot = newMode === 'autopilot';
  });
  const catchUp = async (): Promise<void> => {
    if (conversation) await follow(path.join(run.sessions, conversation, 'events.jsonl'));
  };
  const watch = setTimeout(() => {
    if (turns.open.size === 0) return;
    watch.refresh();
    catchUp().catch(() => {});
  }, ABORT_POLL_MS).unref();

  const finish = async (payload: Fields): Promise<void> => {
    const id = turns.idOf(callOf(payload));
    const { resultType, textResultForLlm } = objectOf(payload.toolResult);
    const output = textOf(textResultForLlm ?? payload.error);
    const shell = /^(read_)?bash$/.test(textOf(payload.toolName)) ? shellEnding(output) : undefined;
    if (shell && payload.toolName === 'bash') {
      if (shell.outcome.status === 'background') shells.set(shell.name, id);
      return turns.finish(id, { ...shell.outcome, output });
    }
    if (shell?.outcome.exit !== undefined) await turns.finish(shells.get(shell.name), shell.outcome);
    const status =
      resultType === 'success' ? 'ok' : resultType === 'rejected' || resultType === 'denied' ? 'rejected' : 'failed';
    return turns.finish(id, { status, output });
  };

  const onHook = async (hook: string, payload: Fields): Promise<object> => {
    await taken;
    if (hook === 'preToolUse' || hook === 'userPromptSubmitted') await catchUp();
    if (hook === 'preToolUse') {
      const mode = { agentChecks: !allowsAll, agentAsks: !run.headless && !autopilot };
      const { decision, message } = await turns.gate(callOf(payload), mode);
      watch.refresh();
      if (payload.toolName === 'bash' && decision !== 'deny') run.bash?.update(turns.open.size > 1);
      // "allow" would skip Copilot's own prompt.
      return decision === 'allow' ? {} : { permissionDecision: decision, permissionDecisionReason: message };
    }
    // Copilot waits for this answer, so the result is taken afterwards, and the next hook waits instead.
    if (hook.startsWith('postToolUse'))
      taken = setImmediate(payload)
        .then(finish)
        .catch(() => {});
    if (payload.parentAgentId) return {};
    if (hook === 'sessionStart') {
      const start = payload.source === 'resume' ? 'resumed' : conversation ? 'cleared' : 'new';
      conversation = textOf(payload.sessionId);
      await host.send({ type: 'hello', conversation, start });
    }
    if (hook === 'agentStop') await turns.end('done');
    // An `@file` gives the model the file's name and not its contents, so it is no mention.
    return hook === 'userPromptSubmitted' ? { additionalContext: await turns.start(textOf(payload.prompt), []) } : {};
  };
  return {
    onHook: async (hook, payload) => JSON.stringify(await onHook(hook, objectOf(payload))),
    close() {
      clearTimeout(watch);
      return taken.then(turns.close);
    },
  };
}

/** Copilot gives a call no id. */
function callOf(payload: Fields): Call {
  const input = objectOf(payload.toolArgs);
  const subagent = payload.parentAgentId ? textOf(payload.agentId) : undefined;
  const call = { id: newCallId(), name: required(payload, 'toolName'), cwd: required(payload, 'cwd'), subagent };
  const files = (action: FileUse['action'], ...names: string[]): FileUse[] =>
    names.map((name) => ({ action, path: absolute(name, call.cwd) }));
  // One tool does the work of three for some models.
  switch (call.name === 'str_replace_editor' ? input.command : call.name) {
    case 'bash':
      return { ...call, tool: 'shell', command: required(input, 'command') };
    case 'write_bash':
      return { ...call, tool: 'shell', command: required(input, 'input').replaceAll('{enter}', '\n') };
    case 'view':
      return { ...call, tool: 'read_file', files: files('read', required(input, 'path')) };
    case 'create':
      return { ...call, tool: 'write_file', files: files('write', required(input, 'path')) };
    case 'edit':
    case 'str_replace':
    case 'insert':
      return { ...call, tool: 'edit_file', files: files('edit', required(input, 'path')) };
    case 'apply_patch':
      return { ...call, ...patchCall(textOf(input.input ?? input.patch ?? payload.toolArgs), call.cwd) };
    case 'grep':
    case 'rg':
    case 'glob': {
      const places = listOf(input.paths).length > 0 ? listOf(input.paths) : [input.paths ?? input.path];
      return {
        ...call,
        tool: 'search',
        files: files(call.name === 'glob' ? 'list' : 'read', ...places.map(textOf)),
        input: textOf(input.pattern),
      };
    }
    case 'web_fetch':
      return { ...call, tool: 'fetch', urls: [required(input, 'url')] };
    case 'web_search':
      return { ...call, tool: 'web_search', input: textOf(input.query) };
    case 'task':
      return { ...call, tool: 'subagent', input: textOf(input.description) };
  }
  return BOOKKEEPING.test(call.name)
    ? { ...call, tool: 'bookkeeping' }
    : { ...call, tool: 'external', input: JSON.stringify(payload.toolArgs) };
}

/** Copilot counts a failing command as a success, and says how it ended in the last line of its text. */
function shellEnding(output: string): { name: string; outcome: Outcome } | undefined {
  const last = output.slice(output.trimEnd().lastIndexOf('\n') + 1).trim();
  const [, name, code] = /<shellId: (.+) completed with exit code (\d+)>$/.exec(last) ?? [];
  if (name) return { name, outcome: { status: code === '0' ? 'ok' : 'failed', exit: Number(code) } };
  const running = /^<command (?:started in (?:detached )?background with|with) shellId: ([^\s>]+)/.exec(last)?.[1];
  return running ? { name: running, outcome: { status: 'background' } } : undefined;
}
