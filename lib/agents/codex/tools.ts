// Codex's tools and their results, in tori's words. Hooks and transcripts both come through here.
import type { Call, Outcome } from '../../session/events.ts';
import type { Fields } from '../../settings/parse.ts';
import { patchCall } from '../shared/patch.ts';
import { absolute, numberOf, objectOf, required, textOf } from '../shared/payload.ts';

/** A hook joins a tool's namespace to its name, with or without underscores between them. */
const SUBAGENT = /^(collaboration|multi_agent_v\d)?_*(spawn_agent|followup_task|resume_agent|send_input)$/;
const BOOKKEEPING =
  /^(collaboration|multi_agent_v\d|clock|goals|message_user)?_*(update_plan|request_user_input(_async)?|send_message(_to_user_async)?|(wait|interrupt|close)_agent|list_agents|list_agent_models|wait|sleep|curr_time|(create|get|update)_goal|tool_search|list_mcp_resource(s|_templates))$/;

/** What a call does. The input is as a hook gets it, or as the model wrote it. */
export function codexCall(id: string, name: string, rawInput: unknown, cwd: string): Call {
  const input = typeof rawInput === 'string' ? { command: rawInput } : objectOf(rawInput);
  const call = { id, name, cwd };
  switch (name) {
    case 'Bash':
      return { ...call, tool: 'shell', command: required(input, 'command') };
    case 'exec_command':
      return { ...call, tool: 'shell', command: required(input, 'cmd'), cwd: absolute(textOf(input.workdir), cwd) };
    case 'apply_patch':
      return { ...call, ...patchCall(required(input, 'command'), cwd) };
    case 'view_image':
      return { ...call, tool: 'read_file', files: [{ action: 'read', path: absolute(required(input, 'path'), cwd) }] };
    case 'web_search':
      return { ...call, tool: 'web_search', input: textOf(input.query) };
  }
  if (SUBAGENT.test(name)) return { ...call, tool: 'subagent', input: textOf(input.task_name ?? input.message) };
  if (BOOKKEEPING.test(name)) return { ...call, tool: 'bookkeeping' };
  return { ...call, tool: 'external', input: JSON.stringify(rawInput) };
}

/** The outcome of a transcript's completed item. It is the only place where Codex keeps a command's exit code. */
export function codexOutcome(item: Fields): Outcome {
  const exit = numberOf(item.exit_code);
  const output = textOf(item.aggregated_output);
  if (item.status === 'declined') return { status: 'rejected' };
  if (exit !== undefined && exit < 0) return { status: 'interrupted', output };
  return { status: exit || item.status === 'failed' ? 'failed' : 'ok', exit, output };
}
