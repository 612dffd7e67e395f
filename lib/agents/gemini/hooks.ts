// Gemini CLI's hook payloads become events, and the session's replies become its answers.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../errors.ts';
import type { Call, FileUse, Outcome } from '../../session/events.ts';
import type { Fields } from '../../settings/parse.ts';
import type { Host } from '../adapter.ts';
import { newCallId } from '../shared/call-id.ts';
import { listOf, objectOf, required, textOf, textsIn } from '../shared/payload.ts';
import type { Turns } from '../shared/turns.ts';

const STARTS = { resume: 'resumed', clear: 'cleared' } as const;
const CHECKING_MODES = /^(default|auto_?edit|plan)$/i;
const BOOKKEEPING =
  /^(write_todos|update_topic|ask_user|(enter|exit)_plan_mode|activate_skill|get_internal_docs|complete_task|tracker_\w+|list_background_processes|read_background_output|list_mcp_resources)$/;

export function geminiHooks(
  host: Host,
  turns: Turns,
  { yolo, agentAsks }: { yolo: boolean; agentAsks: boolean },
): (hook: string, payload: unknown) => Promise<object> {
  return async (hook, raw) => {
    const payload = objectOf(raw);
    switch (hook) {
      case 'BeforeTool': {
        const call = callOf(payload);
        requireKnownFile(call, objectOf(payload.tool_input));
        // The preload adds the mode. Without it nothing can be left to Gemini.
        const agentChecks = payload.mode === 'unchanged' ? !yolo : CHECKING_MODES.test(textOf(payload.mode));
        const { decision, message } = await turns.gate(call, { agentChecks, agentAsks });
        if (decision === 'allow') return {};
        return decision === 'ask' ? { decision, systemMessage: message } : { decision, reason: message };
      }
      case 'AfterTool':
        await turns.finish(turns.idOf(callOf(payload)), outcomeOf(payload.tool_name, objectOf(payload.tool_response)));
        break;
      case 'BeforeAgent': {
        // Gemini puts the contents of each `@file` in the prompt.
        const [text = '', ...attached] = textOf(payload.prompt).split('\n--- Content from referenced files ---');
        const names = [...attached.join('').matchAll(/^Content from @(.+):$/gm)];
        const additionalContext = await turns.start(
          text,
          names.map(([, name = '']) => path.resolve(textOf(payload.cwd), name)),
        );
        return additionalContext ? { hookSpecificOutput: { additionalContext } } : {};
      }
      case 'AfterAgent': {
        const badges = await turns.end('done');
        return agentAsks ? { systemMessage: badges } : {};
      }
      case 'SessionStart': {
        const start = STARTS[payload.source as keyof typeof STARTS] ?? 'new';
        await host.send({ type: 'hello', conversation: textOf(payload.session_id), start });
      }
    }
    return {};
  };
}

/** Gemini gives a call no id. */
function callOf(payload: Fields): Call {
  const input = objectOf(payload.tool_input);
  const call = { id: newCallId(), name: required(payload, 'tool_name'), cwd: required(payload, 'cwd') };
  const files = (action: FileUse['action'], file: string): FileUse[] => [{ action, path: resolve(file, call.cwd) }];
  switch (call.name) {
    case 'run_shell_command':
      return {
        ...call,
        tool: 'shell',
        command: required(input, 'command'),
        cwd: path.resolve(call.cwd, textOf(input.dir_path)),
      };
    case 'read_file':
      return { ...call, tool: 'read_file', files: files('read', required(input, 'file_path')) };
    case 'read_many_files':
      return {
        ...call,
        tool: 'read_file',
        files: listOf(input.include).flatMap((file) => files('read', textOf(file))),
      };
    case 'write_file':
      return { ...call, tool: 'write_file', files: files('write', required(input, 'file_path')) };
    case 'replace':
      return { ...call, tool: 'edit_file', files: files('edit', required(input, 'file_path')) };
    case 'grep_search':
    case 'glob':
    case 'list_directory':
      return {
        ...call,
        tool: 'search',
        files: files(call.name === 'grep_search' ? 'read' : 'list', textOf(input.dir_path)),
        input: textOf(input.pattern),
      };
    case 'web_fetch': {
      const asked = textsIn(input);
      return { ...call, tool: 'fetch', urls: asked.match(/https?:\/\/\S+/gi) ?? [], input: asked };
    }
    case 'google_web_search':
      return { ...call, tool: 'web_search', input: textOf(input.query) };
    case 'invoke_agent':
      return { ...call, tool: 'subagent', input: textOf(input.agent_name) };
  }
  return BOOKKEEPING.test(call.name)
    ? { ...call, tool: 'bookkeeping' }
    : { ...call, tool: 'external', input: JSON.stringify(input) };
}

/** Gemini drops NULs from a path, and a leading `@` unless something has that name. Then it decodes `%2e` and the like. */
function resolve(file: string, cwd: string): string {
  const clean = file.replaceAll('\0', '');
  const isMention = /^@./.test(clean) && !existsSync(path.resolve(cwd, clean.replace(/\/.*/s, '')));
  const written = path.resolve(cwd, isMention ? clean.replace(/^@[\\/]*/, '') : clean);
  return attempt(() => path.resolve(decodeURIComponent(written))) ?? written;
}

/** Where a relative path leads nowhere, Gemini edits any file whose path ends so. The gate could not know which. */
function requireKnownFile({ tool, files = [] }: Call, { file_path: file, old_string: old }: Fields): void {
  if (tool !== 'edit_file' || old === '' || path.isAbsolute(textOf(file)) || files.every((use) => existsSync(use.path)))
    return;
  throw new Error(`there is no file at ${textOf(file)}. Give the file's full path.`);
}

function outcomeOf(name: unknown, response: Fields): Outcome {
  const output = textsIn(response.llmContent);
  if (name === 'run_shell_command') return { ...endingOf(output, response), output };
  if (response.error) return { status: 'failed', output };
  return { status: 'ok', output: name === 'grep_search' ? output.replace(/^File: (.+)$/gm, '$1:') : output };
}

/** How a command ended is only in the text for the model, after output that can imitate it. */
function endingOf(output: string, { error, returnDisplay }: Fields): Outcome {
  const text = output.replace(/^<untrusted_context>\n/, '');
  if (/^Command was (automatically )?cancelled/.test(text)) return { status: 'interrupted' };
  if (/^Command (moved to|is running in) background/.test(text)) return { status: 'background' };
  const trailer = text.lastIndexOf('\nProcess Group PGID: ');
  if (!text.startsWith('Output: ') || trailer < 0) return { status: error ? 'failed' : 'ok' };
  const lines = text.slice(0, trailer).split('\n').slice(-2);
  const last = lines.findLast((line) => !line.startsWith('Background PIDs: ')) ?? '';
  // What the person is shown is the output alone. Where that is all there is, Gemini added no line.
  const isOutput = text.slice(0, trailer).trimEnd() === `Output: ${textOf(returnDisplay)}`;
  const code = isOutput ? undefined : /^Exit Code: (\d+)$/.exec(last)?.[1];
  if (code) return { status: 'failed', exit: Number(code) };
  return error || (!isOutput && last.startsWith('Signal: ')) ? { status: 'failed' } : { status: 'ok', exit: 0 };
}
