// Codex's rollouts. The first versions wrote bare items; later ones wrap each in `{type, payload}`, and the latest
// add an item for every finished command and patch, which is all that tells of the calls made in code mode.
import { homedir } from 'node:os';
import path from 'node:path';
import type { Call, Outcome } from '../../session/events.ts';
import { callOfItem, callOfRequest, outcomeOfOutput, parseFields } from './rows.ts';
import { codexOutcome } from './tools.ts';
import { listOf, objectOf, textOf } from '../shared/payload.ts';
import type { Happening, Row, TranscriptFormat, TranscriptHead, Translator } from '../transcript.ts';

/** Rows and items that say nothing about prompts or calls. */
const PASSED_OVER =
  /^(session_meta|compacted|compaction\w*|world_state|token_usage_record|inter_agent_\w+|reasoning|ghost_snapshot|additional_tools|agent_message|tool_search_\w+|image_generation_call)$/;
/** What Codex tells the model in the person's name. */
const NOT_A_PROMPT = /^(<(\w+)[^>]*>[^]*<\/\2>$|<\/?image|# AGENTS\.md instructions|Warning: )/;
const SCRIPT_TOOLS = new Set(['exec', 'wait']);

export const codexTranscripts: TranscriptFormat = {
  agent: 'codex',
  folders: (env) =>
    ['sessions', 'archived_sessions'].map((name) => path.join(env.CODEX_HOME || path.join(homedir(), '.codex'), name)),
  subagentFolders(file) {
    const top = /^.*\/sessions(?=\/\d{4}\/)/.exec(file)?.[0];
    return [{ folder: top ?? path.dirname(file), deep: top !== undefined }];
  },
  recognise() {
    let conversation = '';
    return (row) => {
      const meta = objectOf(row.payload);
      if (row.type === 'session_meta' && textOf(meta.id) && textOf(meta.cwd)) {
        const spawn = objectOf(objectOf(objectOf(meta.source).subagent).thread_spawn);
        const parent = textOf(meta.parent_thread_id ?? spawn.parent_thread_id) || undefined;
        return { conversation: textOf(meta.id), cwd: textOf(meta.cwd), parent };
      }
      if (!row.type && row.timestamp) conversation ||= textOf(row.id);
      const told = /<cwd>([^<]+)<|Current working directory: (.+)/.exec(textsOf(row.content).join('\n'));
      const cwd = told?.[1] ?? told?.[2] ?? textOf(parseFields(row.arguments).workdir);
      return conversation && cwd.startsWith('/') ? { conversation, cwd } : undefined;
    };
  },
  translate: (head) => new CodexTranslator(head),
};

class CodexTranslator implements Translator {
  private readonly waiting = new Map<string, Call>();
  private readonly background = new Set<string>();
  /** The calls that are running in the background, by their session's number and by the id of each poll. */
  private readonly polled = new Map<string, string>();
  private cwd: string;
  /** A subagent's file begins with a copy of its parent's rows. */
  private inherited = 0;
  private lastPrompt: { text: string; from: string } | undefined;
  private lastPatch = 0;

  constructor(private readonly head: TranscriptHead) {
    this.cwd = head.cwd;
  }

  row(row: Row): Happening[] | undefined {
    const payload = objectOf(row.payload);
    if (row.type === 'session_meta') this.inherited ||= Number(payload.subagent_history_start_ordinal) || 0;
    if (Number(row.ordinal) < this.inherited || row.record_type === 'state' || (!row.type && row.id)) return [];
    if (row.type === 'event_msg') return this.event(payload);
    if (row.type !== 'turn_context') return this.item(row.type === 'response_item' ? payload : row);
    this.cwd = textOf(payload.cwd) || this.cwd;
    return [];
  }

  end(): Happening[] {
    return [...this.waiting.keys()].flatMap((id) => this.finish(id, undefined));
  }

  private item(item: Row): Happening[] | undefined {
    const type = textOf(item.type);
    const id = textOf(item.call_id ?? item.id);
    if (type === 'message') return item.role === 'user' ? this.prompt(textsOf(item.content), type) : [];
    if (type.endsWith('_call_output') && !PASSED_OVER.test(type)) return this.output(id, item.output);
    if (!/^(function|custom_tool|local_shell|web_search)_call$/.test(type))
      return PASSED_OVER.test(type) ? [] : undefined;
    this.lastPrompt = undefined;
    if (item.name === 'write_stdin') {
      const running = this.polled.get(`session ${parseFields(item.arguments).session_id}`);
      if (running) this.polled.set(id, running);
    } else if (!SCRIPT_TOOLS.has(textOf(item.name))) this.waiting.set(id, callOfRequest(id, item, this.cwd));
    return type === 'web_search_call' ? this.finish(id, { status: 'ok' }) : [];
  }

  private output(id: string, output: unknown): Happening[] {
    const { outcome, session } = outcomeOfOutput(output);
    const polled = this.polled.get(id);
    this.polled.delete(id);
    if (session && !polled) this.polled.set(`session ${session}`, id);
    return polled && outcome.exit === undefined ? [] : this.finish(polled ?? id, outcome);
  }

  private event(event: Row): Happening[] {
    if (event.type === 'user_message') return this.prompt([textOf(event.message)], 'event');
    if (event.type === 'turn_aborted' && !this.head.parent)
      return [...this.end(), { type: 'turn-end', interrupted: true }];
    if (event.type !== 'item_completed') return [];
    const item = objectOf(event.item);
    if (item.type === 'UserMessage') return this.prompt(textsOf(item.content), 'event');
    const id = textOf(item.id);
    const call = callOfItem(item, this.cwd);
    // The person's own `!command` is none of the agent's doing.
    if (!call || item.source === 'user_shell') return [];
    let outcome = codexOutcome(item);
    if (item.type === 'FileChange') this.lastPatch = Number(event.completed_at_ms) || 0;
    // The output that follows says why a command has no exit code.
    if (this.waiting.has(id) && call.tool === 'shell' && outcome.exit === undefined) return [];
    if (this.background.has(id)) return this.finish(id, outcome);
    if (!this.waiting.has(id) && !id.startsWith('exec-')) return [];
    // A script's call is told only at its end, so one that a patch overtook must not seem to come after it.
    if (call.tool === 'shell' && Number(event.started_at_ms) < this.lastPatch)
      outcome = { ...outcome, exit: undefined };
    this.waiting.set(id, call);
    return this.finish(id, outcome);
  }

  /** Most versions write each prompt twice: as a message, and as an event. */
  private prompt(texts: string[], from: string): Happening[] {
    const own = texts.map((each) => each.trim()).filter((each) => from === 'event' || !NOT_A_PROMPT.test(each));
    const text = own.join('\n').replace(/^# Context from my IDE[^]*## My request for Codex:\s*/, '');
    if (own.length === 0 || this.head.parent) return [];
    const isEcho = this.lastPrompt?.text === text && this.lastPrompt.from !== from;
    this.lastPrompt = isEcho ? undefined : { text, from };
    return isEcho ? [] : [...this.end(), { type: 'prompt', text, mentions: [] }];
  }

  private finish(id: string, outcome: Outcome | undefined): Happening[] {
    if (outcome && this.background.delete(id)) return [{ type: 'result', id, outcome }];
    const call = this.waiting.get(id);
    if (!call) return [];
    this.waiting.delete(id);
    if (outcome?.status === 'background') this.background.add(id);
    return [{ type: 'call', call: { ...call, subagent: this.head.parent && this.head.conversation }, outcome }];
  }
}

function textsOf(content: unknown): string[] {
  return listOf(content).flatMap((block) => textOf(objectOf(block).text) || []);
}
