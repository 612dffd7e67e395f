// Claude Code's tools and their results, in tori's words. Hooks and transcripts both come through here.
import type { Call, Event, FileUse, Outcome } from '../../session/events.ts';
import { absolute, objectOf, required, textOf, textsIn } from '../shared/payload.ts';

const BOOKKEEPING =
  /^(TodoWrite|Task(Create|Get|Update|List|Output|Stop)|(Enter|Exit)PlanMode|AskUserQuestion|Skill|ToolSearch|BashOutput|KillShell|KillBash|Cron(Create|Delete|List)|ScheduleWakeup|Sleep|SendMessage|SendUserMessage|ListAgents|StructuredOutput|ReportFindings|ProposeGoal|ReadNotifications|EnterWorktree|LSP)$/;

/** What a call does, from the tool's name and input. */
export function claudeCall(id: string, name: string, rawInput: unknown, cwd: string): Call {
  const input = objectOf(rawInput);
  const call = { id, name, cwd };
  const files = (action: FileUse['action'], file: unknown): FileUse[] => [
    { action, path: absolute(textOf(file).trim(), cwd) },
  ];
  if (name === 'Bash' || (name === 'Monitor' && input.command)) {
    return { ...call, tool: 'shell', command: required(input, 'command') };
  }
  switch (name) {
    case 'Read':
      return { ...call, tool: 'read_file', files: files('read', input.file_path) };
    case 'Write':
      return { ...call, tool: 'write_file', files: files('write', input.file_path) };
    case 'Edit':
    case 'MultiEdit':
    case 'NotebookEdit':
      return { ...call, tool: 'edit_file', files: files('edit', input.file_path ?? input.notebook_path) };
    case 'Grep':
      return { ...call, tool: 'search', files: files('read', input.path), input: textOf(input.pattern) };
    case 'Glob':
    case 'LS':
      return { ...call, tool: 'search', files: files('list', input.path), input: textOf(input.pattern) };
    case 'WebFetch':
      return { ...call, tool: 'fetch', urls: [textOf(input.url)] };
    case 'WebSearch':
      return { ...call, tool: 'web_search', input: textOf(input.query) };
    case 'Agent':
    case 'Task':
    case 'Workflow':
      return { ...call, tool: 'subagent', input: textOf(input.description ?? input.name) };
  }
  if (BOOKKEEPING.test(name) || (name === 'ExitWorktree' && input.action === 'keep'))
    return { ...call, tool: 'bookkeeping' };
  return { ...call, tool: 'external', input: JSON.stringify(rawInput) };
}

/** The outcome of a call that Claude counts as a success. For a command that is not always exit 0. */
export function claudeSuccess(name: string, rawResponse: unknown): Outcome {
  const response = objectOf(rawResponse);
  if (name === 'Monitor') return { status: 'background' };
  if (name === 'Grep') return { status: 'ok', output: textOf(response.content) };
  // The response to an edit holds the whole old file, which the model is not shown.
  if (/^(Write|(Multi|Notebook)?Edit|Agent|Task)$/.test(name)) return { status: 'ok' };
  if (name !== 'Bash') return { status: 'ok', output: textsIn(rawResponse) };

  const output = [response.stdout, response.stderr].filter(Boolean).join('\n');
  if (response.interrupted) return { status: 'interrupted', output };
  if (response.backgroundTaskId) return { status: 'background', output };
  // Claude explains away exit 1 from a line that ends in grep or diff, whichever command it came from.
  return response.returnCodeInterpretation ? { status: 'failed', exit: 1, output } : { status: 'ok', exit: 0, output };
}

export function claudeFailure(error: string, interrupted: boolean): Outcome {
  if (interrupted) return { status: 'interrupted', output: error };
  const code = /^(?:Error: )?Exit code (\d+)/.exec(error)?.[1];
  return { status: 'failed', exit: code ? Number(code) : undefined, output: error };
}

/** A prompt as events. Claude tells itself of a background command's end with a prompt, which starts no turn. */
export function claudePrompt(text: string, cwd: string): Event[] {
  if (!text.trimStart().startsWith('<task-notification>'))
    return [{ type: 'prompt', text, mentions: mentions(text, cwd) }];
  return text.split('<task-notification>').flatMap((notice): Event[] => {
    const id = /<tool-use-id>([^<]+)</.exec(notice)?.[1];
    const status = /<status>(\w+)</.exec(notice)?.[1];
    if (!id || !status) return [];
    const code = /exit code (\d+)\)?<\/summary>/.exec(notice)?.[1];
    const ended = status === 'completed' ? 'ok' : status === 'failed' ? 'failed' : 'interrupted';
    return [{ type: 'result', id, outcome: { status: ended, exit: code ? Number(code) : undefined } }];
  });
}

/** `@file`, `@"a file"` and `@file#L3-9` put the file in front of the model with no tool call. */
function mentions(text: string, cwd: string): string[] {
  return [...text.matchAll(/(?<=^|\s)@(?:"([^"]+)"|(\S+))/g)].map(([, quoted, bare = '']) =>
    absolute((quoted ?? bare.replace(/[.,;:!?)\]'"`]+$/, '')).replace(/#L\d+(-L?\d+)?$/, ''), cwd),
  );
}
