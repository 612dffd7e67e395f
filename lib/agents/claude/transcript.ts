// Claude Code's transcripts. Subagents have been inline, beside the transcript and under it, as versions went by.
import { homedir } from 'node:os';
import path from 'node:path';
import type { Outcome } from '../../session/events.ts';
import { claudeCall, claudeFailure, claudePrompt, claudeSuccess } from './tools.ts';
import { objectOf, textOf } from '../shared/payload.ts';
import type { Happening, Row, TranscriptFormat, TranscriptHead, Translator } from '../transcript.ts';

/** Rows that say nothing about prompts or calls. */
const PASSED_OVER =
  /^(summary|system|progress|queue-operation|file-history-\w+|api-request.*|tools-used|call-started|atis-latch|last-prompt|cost-state|(permission-)?mode|(custom|ai)-title|agent-\w+|tag|pr-link)$/;
/** Rows in the person's name that are no request to the model. */
const NOT_A_PROMPT =
  /^(<(local-command-|bash-(input|stdout|stderr)|system-reminder|ide_\w+>)|Caveat: The messages below)/;
/** Before `toolDenialKind`, only the words told. */
const REFUSED =
  /^(The user doesn't want to (proceed|take)|Permission (to use|for this) .*denied|.*requested permissions to .*haven't granted|PreToolUse:\S+ hook|.* operation blocked by hook)/;

export const claudeTranscripts: TranscriptFormat = {
  agent: 'claude',
  folders: (env) => [path.join(env.CLAUDE_CONFIG_DIR || path.join(homedir(), '.claude'), 'projects')],
  subagentFolders: (file) => [
    { folder: path.join(file.replace(/\.jsonl$/, ''), 'subagents'), deep: true },
    { folder: path.dirname(file), deep: false },
  ],
  recognise: (file) => (row) => {
    const [session, cwd] = [textOf(row.sessionId), textOf(row.cwd)];
    if (!session || !cwd) return undefined;
    if (row.isSidechain && row.agentId) return { conversation: `${session}/${row.agentId}`, cwd, parent: session };
    // A resumed conversation used to get a new file, which began with the old one's rows.
    return { conversation: /([\da-f-]{36})\.jsonl$/.exec(file)?.[1] ?? session, cwd };
  },
  translate: (head) => new ClaudeTranslator(head),
};

interface Use {
  name: string;
  input: unknown;
  subagent?: string;
}

class ClaudeTranslator implements Translator {
  private readonly waiting = new Map<string, Use>();
  /** A slash command starts a turn only if the model then answers. */
  private command: Happening[] = [];
  private cwd: string;

  constructor(head: TranscriptHead) {
    this.cwd = head.cwd;
  }

  row(row: Row): Happening[] | undefined {
    const content = objectOf(row.message).content;
    const blocks = Array.isArray(content) ? content.map(objectOf) : [{ type: 'text', text: content }];
    if (row.type === 'assistant') return this.assistant(row, blocks);
    if (row.type === 'user') return this.user(row, blocks);
    if (row.type === 'attachment') return this.attachment(objectOf(row.attachment));
    return PASSED_OVER.test(textOf(row.type)) ? [] : undefined;
  }

  end(): Happening[] {
    return [...this.waiting.keys()].flatMap((id) => this.finish(id));
  }

  private assistant(row: Row, blocks: Row[]): Happening[] {
    if (this.waiting.size === 0) this.cwd = textOf(row.cwd) || this.cwd;
    const subagent = row.isSidechain ? textOf(row.agentId) || 'subagent' : undefined;
    for (const { type, id, name, input } of blocks) {
      if (type === 'tool_use') this.waiting.set(textOf(id), { name: textOf(name), input, subagent });
    }
    return this.command.splice(0);
  }

  private user(row: Row, blocks: Row[]): Happening[] {
    const results = blocks.filter((block) => block.type === 'tool_result');
    const calls = results.flatMap((block) => this.finish(textOf(block.tool_use_id), { row, block }));
    // A result's row has the folder in which its command ended, which is where the next one starts.
    this.cwd = textOf(row.cwd) || this.cwd;
    if (results.length > 0 || row.isMeta || row.isCompactSummary) return calls;

    const texts = blocks.map((block) => textOf(block.text).trim()).filter((text) => !NOT_A_PROMPT.test(text));
    const text = texts.join('\n').trim();
    if (texts.length === 0) return [];
    if (text.startsWith('[Request interrupted by user'))
      return row.isSidechain ? [] : [{ type: 'turn-end', interrupted: true }];
    const command = /^<command-[^]*?(?<=<command-name>)([^<]*)(?:[^]*<command-args>([^<]*))?/.exec(text);
    const events = this.prompt(command ? `${command[1]} ${command[2] ?? ''}`.trim() : text);
    if (row.isSidechain || events[0]?.type !== 'prompt') return events.filter(({ type }) => type === 'result');
    this.command = command ? events : [];
    return [...this.end(), ...(command ? [] : events)];
  }

  private attachment({ type, filename, prompt }: Row): Happening[] {
    if (type === 'file' && textOf(filename))
      return [{ type: 'attached', file: path.resolve(this.cwd, textOf(filename)) }];
    // What the person types while the model works joins the running turn.
    return type === 'queued_command' ? this.prompt(textOf(prompt)).filter((event) => event.type === 'result') : [];
  }

  private prompt(text: string): Happening[] {
    return claudePrompt(text, this.cwd).filter((event) => event.type === 'prompt' || event.type === 'result');
  }

  private finish(id: string, result?: { row: Row; block: Row }): Happening[] {
    const use = this.waiting.get(id);
    if (!use) return [];
    this.waiting.delete(id);
    // The model sent no command, and Claude ran nothing.
    if (/^(Bash|Monitor)$/.test(use.name) && typeof objectOf(use.input).command !== 'string') return [];
    const call = { ...claudeCall(id, use.name, use.input, this.cwd), subagent: use.subagent };
    if (!result) return [{ type: 'call', call }];
    const shown = resultText(result.block.content);
    const created = objectOf(result.row.toolUseResult).type === 'create' || shown.startsWith('File created');
    const replaced = !created && objectOf(use.input).old_string !== '';
    return [{ type: 'call', call, outcome: outcomeOf(use, result.row, result.block, shown), replaced }];
  }
}

function outcomeOf({ name, input }: Use, row: Row, block: Row, shown: string): Outcome {
  if (row.toolCallEnded === 'stopped_during_run') return { status: 'interrupted' };
  if (row.toolDenialKind || (block.is_error && REFUSED.test(shown))) return { status: 'rejected' };
  if (block.is_error) {
    const stopped = /^(Exit code \d+\n)?(Command timed out|\[Request interrupted|Interrupted by user)/.test(shown);
    const outcome = claudeFailure(shown, stopped);
    // Version 1 told a command's failure without its code.
    const uncoded =
      name === 'Bash' && !stopped && /^[01]\./.test(textOf(row.version)) && !shown.startsWith('<tool_use_error>');
    return uncoded ? { ...outcome, exit: outcome.exit ?? 1 } : outcome;
  }
  // A subagent's rows hold only what the model was shown.
  const background =
    objectOf(input).run_in_background || /^Command (running in|did not complete .*) background/.test(shown);
  const response = row.toolUseResult ?? { stdout: shown, content: shown, backgroundTaskId: background };
  const outcome = claudeSuccess(name, response);
  // Without the response, a success of a line that ends in a search or a comparison may have been exit 1.
  const lenient =
    !row.toolUseResult && /(&&|\|)\s*(e?grep|rg|diff|find|test|\[)\s[^&|;]*$/.test(textOf(objectOf(input).command));
  return lenient ? { ...outcome, exit: undefined } : outcome;
}

function resultText(content: unknown): string {
  return Array.isArray(content) ? content.map((block) => textOf(objectOf(block).text)).join('\n') : textOf(content);
}
