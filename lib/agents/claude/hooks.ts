// Claude Code's hook payloads become events, and the session's replies become its answers.
import path from 'node:path';
import type { Call, Event, Outcome, Reply, Status } from '../../session/events.ts';
import type { Host, Launch } from '../adapter.ts';
import { claudeCall, claudeFailure, claudePrompt, claudeSuccess } from './tools.ts';
import { OpenCalls } from '../shared/open-calls.ts';
import { asOwnTool } from '../shared/own-tools.ts';
import { objectOf, textOf } from '../shared/payload.ts';

export const BLOCKING_HOOKS = ['PreToolUse', 'PreSkillShellCommand', 'UserPromptSubmit'];
export const REPORTING_HOOKS = [
  'SessionStart',
  'PostToolUse',
  'PostToolUseFailure',
  'Stop',
  'StopFailure',
  'Interrupt',
];
/** The hook of the plugin that notices when the others were not loaded. */
export const CHECK_IN = 'CheckIn';

const CHECKING_MODES = new Set(['default', 'manual', 'acceptEdits', 'plan', 'auto', 'dontAsk']);
const STARTS = { resume: 'resumed', fork: 'resumed', clear: 'cleared', compact: 'compacted' } as const;

interface Run {
  headless: boolean;
  /** The folder in which plan mode writes its plans. */
  plans: string;
  forkOf?: string;
  isOwnTool?(payload: Payload): boolean;
}

type Payload = Record<string, unknown>;

export function claudeHooks(host: Host, run: Run): Launch['onHook'] {
  // Claude reports neither a refusal nor an interruption, so some are still open when the turn ends.
  const open = new OpenCalls();
  let conversation: string | undefined;

  const finish = (id: string, outcome: Outcome): Promise<Reply> => {
    const sent = host.send({ type: 'result', id, outcome });
    open.end(id);
    return sent;
  };

  const gate = async (hook: string, payload: Payload): Promise<string> => {
    const isOwn = run.isOwnTool?.(payload);
    const call = isOwn ? asOwnTool(callOf(payload, run.plans)) : callOf(payload, run.plans);
    const mode = textOf(payload.permission_mode);
    const isTool = hook === 'PreToolUse';
    const agentAsks = isTool && !run.headless && mode !== 'dontAsk';
    // Claude runs a call that changes things alone. Those before it are over, and one of them may have tainted it.
    if (open.of(call.subagent).length > 0 && host.mayChange(call)) await open.catchUp(call.subagent);
    const reply = await host.send({ type: 'call', call, agentChecks: CHECKING_MODES.has(mode), agentAsks });
    // A skill's inline command has no event for its end.
    if (reply.decision !== 'deny' && !isTool) await finish(call.id, { status: 'ok' });
    else if (reply.decision !== 'deny') open.add(call.id, call.subagent);
    // "allow" would skip Claude's own prompt, so it is sent only for tori's own tools and to pass on the person's answer.
    const passesOn = reply.approved && mode !== 'dontAsk' && !objectOf(payload.tool_input).dangerouslyDisableSandbox;
    if (reply.decision === 'allow' && !passesOn && !isOwn) return '{}';
    const answer = { hookEventName: hook, permissionDecision: reply.decision, permissionDecisionReason: reply.message };
    return JSON.stringify({ hookSpecificOutput: answer });
  };

  const endTurn = async (unfinished: Status, interrupted: boolean): Promise<string> => {
    if (!interrupted) await open.catchUp(undefined);
    for (const id of open.of(undefined)) await finish(id, { status: unfinished });
    const { message } = await host.send({ type: 'turn-end', interrupted });
    return JSON.stringify({ systemMessage: interrupted ? undefined : message });
  };

  return async (hook, raw) => {
    const payload = objectOf(raw);
    const id = textOf(payload.tool_use_id);
    const ms = typeof payload.duration_ms === 'number' ? payload.duration_ms : undefined;
    switch (hook) {
      case 'PreToolUse':
      case 'PreSkillShellCommand':
        return gate(hook, payload);
      case 'PostToolUse':
        await finish(id, { ...claudeSuccess(textOf(payload.tool_name), payload.tool_response), ms });
        break;
      case 'PostToolUseFailure':
        await finish(id, { ...claudeFailure(textOf(payload.error), payload.is_interrupt === true), ms });
        break;
      case 'UserPromptSubmit':
        return prompt(host, claudePrompt(textOf(payload.prompt), textOf(payload.cwd)));
      case 'SessionStart': {
        const forkOf = payload.source === 'fork' ? (conversation ?? run.forkOf) : undefined;
        conversation = textOf(payload.session_id);
        const start = STARTS[payload.source as keyof typeof STARTS] ?? 'new';
        await host.send({ type: 'hello', conversation, start, forkOf });
        break;
      }
      case 'Stop':
      case 'StopFailure':
        return endTurn('rejected', false);
      case 'Interrupt':
        return endTurn(payload.reason === 'permission_denied' ? 'rejected' : 'interrupted', true);
      case CHECK_IN:
        if (conversation !== undefined) break;
        host.stop(
          "Claude Code did not load tori's hooks, because a value in your --settings is not valid. Run claude with the same --settings to see which.",
        );
        throw new Error('its hooks were not loaded');
    }
    return '{}';
  };
}

async function prompt(host: Host, events: Event[]): Promise<string> {
  let additionalContext: string | undefined;
  for (const event of events) additionalContext = (await host.send(event)).message;
  return JSON.stringify({
    hookSpecificOutput: additionalContext && { hookEventName: 'UserPromptSubmit', additionalContext },
  });
}

function callOf(payload: Payload, plans: string): Call {
  const [id, name, cwd] = [payload.tool_use_id, payload.tool_name, payload.cwd].map(textOf);
  if (!id || !name || !cwd) throw new Error('Claude Code sent a call without its id, tool or folder');
  const call = { ...claudeCall(id, name, payload.tool_input, cwd), subagent: textOf(payload.agent_id) || undefined };
  const isPlan = call.files?.every((file) => path.dirname(file.path) === plans && file.path.endsWith('.md'));
  return isPlan ? { ...call, tool: 'bookkeeping', files: undefined } : call;
}
