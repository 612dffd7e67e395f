// The tool calls that an agent reports. One action may show up three times (as a report, as a permission request and
// as a request to the editor), and is put to the person and recorded once.
import { listOf, objectOf, textOf } from '../agents/shared/payload.ts';
import type { Turns } from '../agents/shared/turns.ts';
import type { Call, Reply } from '../session/events.ts';
import type { Fields } from '../settings/parse.ts';
import { callOf, outcomeOf } from './translate.ts';

export interface Tracked {
  /** Every update so far, merged. */
  fields: Fields;
  /** `permitted`: its permission request was granted. `settled`: it is on record, or a request to the editor is. */
  state: 'reported' | 'held' | 'permitted' | 'settled';
  call?: Call;
}

export class ToolCalls {
  private readonly known = new Map<string, Tracked>();
  /** The call that has already run and is now being recorded. */
  private late: Call | undefined;

  constructor(
    private readonly turns: Turns,
    private readonly cwd: string,
  ) {}

  merge(update: Fields): Tracked {
    const id = textOf(update.toolCallId);
    const earlier = this.known.get(id);
    const isNew = !earlier || (update.sessionUpdate === 'tool_call' && hasEnded(earlier));
    const tracked: Tracked = isNew ? { fields: {}, state: 'reported' } : earlier;
    const given = Object.fromEntries(Object.entries(update).filter(([, value]) => value !== null));
    const _meta = { ...objectOf(tracked.fields._meta), ...objectOf(update._meta) };
    tracked.fields = { ...tracked.fields, ...given, _meta };
    this.known.set(id, tracked);
    return tracked;
  }

  /** A call for which nothing was asked is recorded only at its end: until then a request may still come. */
  async update(update: Fields): Promise<void> {
    const tracked = this.merge(update);
    if (!hasEnded(tracked)) return;
    if (tracked.state === 'reported') await this.recordLate(tracked);
    tracked.state = 'settled';
    await this.turns.finish(tracked.call?.id, outcomeOf(tracked.fields));
    tracked.fields = { status: tracked.fields.status };
  }

  /** Judges a permission request. An ordinary ask is left to the dialog that the agent is about to show. */
  async judge(tracked: Tracked): Promise<Reply> {
    const [earlier, call] = [tracked.call, callOf(tracked.fields, this.cwd)];
    const isRepeat =
      tracked.state === 'permitted' && JSON.stringify({ ...call, id: earlier?.id }) === JSON.stringify(earlier);
    tracked.state = 'held';
    if (isRepeat) return { decision: 'allow' };
    await this.turns.finish(earlier?.id, { status: 'rejected' });
    tracked.call = call;
    return this.turns.gate(call, { agentChecks: true, agentAsks: false });
  }

  async answered(tracked: Tracked, granted: boolean): Promise<void> {
    if (tracked.state === 'held') tracked.state = granted ? 'permitted' : 'settled';
    if (!granted) await this.turns.finish(tracked.call?.id, { status: 'rejected' });
  }

  /** The open tool call that a request to the editor carries out. A permitted one comes first. */
  behind(request: Call): Tracked | undefined {
    const open = [...this.known.values()];
    // To carry out an edit, an agent reads the file too.
    const asEdit: Call = request.tool === 'read_file' ? { ...request, tool: 'edit_file' } : request;
    return (
      open.find(
        ({ state, call }) => state === 'permitted' && call && [request, asEdit].some((each) => carriesOut(each, call)),
      ) ?? open.find(({ state, fields }) => state === 'reported' && carriesOut(request, callOf(fields, this.cwd)))
    );
  }

  /** A tool call that shows an editor's terminal is the command of that terminal. */
  showsTerminal(update: Fields, isKnown: (terminal: string) => boolean): void {
    if (!listOf(update.content).some((each) => isKnown(textOf(objectOf(each).terminalId)))) return;
    const tracked = this.merge({ toolCallId: update.toolCallId });
    if (tracked.state === 'reported') tracked.state = 'settled';
  }

  /** The fields of the tool call that is in the gate under this id. */
  fieldsOf(callId: string): Fields | undefined {
    return [...this.known.values()].find(({ call, state }) => call?.id === callId && state === 'held')?.fields;
  }

  /** What the editor was shown of a call, where hooks use the same ids as the agent's reports. */
  contentOf(toolCallId: string): unknown {
    return this.known.get(toolCallId)?.fields.content;
  }

  /** The call that changed a file before tori heard of it. */
  lateAuthorOf(file: string): string | undefined {
    const { id, tool, files } = this.late ?? {};
    const names = files?.some(({ action, path, from }) => action !== 'read' && (path === file || from === file));
    return names || tool === 'shell' || tool === 'external' ? id : undefined;
  }

  async turnEnded(): Promise<void> {
    for (const tracked of this.known.values()) {
      if (tracked.state === 'reported' && tracked.fields.status === 'in_progress') await this.recordLate(tracked);
    }
    this.known.clear();
  }

  private async recordLate(tracked: Tracked): Promise<void> {
    this.late = tracked.call = callOf(tracked.fields, this.cwd);
    try {
      await this.turns.gate(tracked.call, { agentChecks: false, agentAsks: false, ran: true });
    } finally {
      this.late = undefined;
    }
  }
}

function hasEnded({ fields: { status } }: Tracked): boolean {
  return status === 'completed' || status === 'failed';
}

function carriesOut(request: Call, call: Call): boolean {
  if (request.tool === 'shell') return call.command === request.command && call.cwd === request.cwd;
  const changes = ({ tool }: Call): boolean => tool === 'write_file' || tool === 'edit_file';
  const isAlike = request.tool === 'read_file' ? call.tool === 'read_file' : changes(call);
  return isAlike && (call.files ?? []).some(({ path }) => path === request.files?.[0]?.path);
}
