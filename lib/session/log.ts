// Where a run's records go: the journal of its session, the live marks, and the audit log.
import type { AuditEntry } from '../gate/audit/line.ts';
import { audit } from '../gate/audit/write.ts';
import { recall, type Recalled, rememberConversation } from '../journal/conversations.ts';
import { sessionById } from '../journal/list.ts';
import type { JournalRecord, RunRecord, SessionRecord } from '../journal/records.ts';
import { lastTaint } from '../journal/taint.ts';
import { createJournal, type Journal, reopenJournal } from '../journal/write.ts';
import { type LiveMarks, watchMarks } from '../review/live.ts';
import type { Project } from '../trust/project.ts';
import type { EventOf } from './events.ts';

type Unstamped<Record = JournalRecord> = Record extends unknown ? Omit<Record, 'at'> : never;

export interface LogOptions {
  agent: string;
  project: Project;
  run: Unstamped<RunRecord>;
  /** The run has begun, or moved to, this session. */
  onSession(id: string): void;
  onRecord(record: JournalRecord): void;
  redact(record: JournalRecord): JournalRecord;
  /** A worker's session has the worker's id. */
  worker?: { id: string };
  /** That of the session which started this one. */
  taint?: string;
}

export class SessionLog {
  /** Where the session's taint came from. */
  taint: string | undefined;
  private open: { journal: Journal; marks: LiveMarks } | undefined;
  private conversation: string | undefined;

  constructor(private readonly options: LogOptions) {
    this.taint = options.taint;
  }

  /** A run in which the agent does nothing leaves no session behind. */
  get started(): boolean {
    return this.open !== undefined;
  }

  get id(): string {
    return this.current().journal.id;
  }

  get agent(): string {
    return this.options.agent;
  }

  get marks(): LiveMarks {
    return this.current().marks;
  }

  record(unstamped: Unstamped): void {
    const record = this.options.redact({ at: Date.now(), ...unstamped } as JournalRecord);
    // First, so that a full disk cannot lose the taint.
    if (record.type === 'taint') this.taint = record.source;
    const { journal, marks } = this.current();
    journal.append(record);
    marks.add(record);
    if (record.type === 'untaint') this.taint = undefined;
    this.options.onRecord(record);
  }

  audit(entry: Omit<AuditEntry, 'session' | 'agent' | 'tainted'>): Promise<void> {
    return audit({ ...entry, session: this.id, agent: this.options.agent, tainted: this.taint !== undefined });
  }

  /** A resumed conversation goes on in the session that it was part of. Any other stays in this one. */
  hello({ conversation, start, forkOf }: EventOf<'hello'>): void {
    const known =
      conversation === undefined ? undefined : recall(this.agent, forkOf ?? conversation, this.options.project);
    const isAnother =
      conversation !== undefined && this.conversation !== undefined && conversation !== this.conversation;
    this.conversation = conversation ?? this.conversation;
    if (known && (!known.session || known.session.id !== this.open?.journal.id)) this.resume(known);
    else if (!known && start === 'resumed') {
      this.record({
        type: 'note',
        text: 'This conversation began outside tori. What it read or fetched then is not known.',
      });
    } else if (this.open && (start === 'cleared' || (start === 'new' && isAnother))) this.record({ type: 'cleared' });
    if (this.open) this.remember(this.open.journal.id);
  }

  /** The last words, which must not point to a review that is not there. */
  summary(): string {
    if (sessionById(this.id)) return this.marks.summary();
    return `The journal of session ${this.id} was deleted while it ran, so there is nothing to review.`;
  }

  close(): void {
    this.open?.journal.close();
  }

  private resume({ session, records, taint }: Recalled): void {
    if (session) {
      this.close();
      this.open = this.taint = undefined;
      if ((records[0] as SessionRecord).project === this.options.project.root) {
        this.taint = lastTaint(records);
        this.begin(reopenJournal(session), records);
      } else
        this.record({ type: 'note', text: `This conversation began in another folder, as session ${session.id}.` });
    }
    // A session belongs to one working tree, but what the model has read comes along.
    if (taint !== undefined && this.taint === undefined) this.record({ type: 'taint', id: '', source: taint });
  }

  private current(): { journal: Journal; marks: LiveMarks } {
    if (this.open) return this.open;
    const { agent, project, worker } = this.options;
    const header = { agent, project: project.root, projectId: project.id, projectMain: project.main };
    const journal = createJournal(header, worker && !sessionById(worker.id) ? worker.id : undefined);
    return this.begin(journal, [journal.header]);
  }

  private begin(journal: Journal, earlier: JournalRecord[]): { journal: Journal; marks: LiveMarks } {
    const open = (this.open = { journal, marks: watchMarks(earlier) });
    this.record(this.options.run);
    const inherited = this.options.taint;
    if (inherited) this.record({ type: 'taint', id: '', source: inherited });
    this.remember(journal.id);
    this.options.onSession(journal.id);
    return open;
  }

  private remember(session: string): void {
    if (this.conversation) rememberConversation(this.options.agent, this.conversation, session);
  }
}
