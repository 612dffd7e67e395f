// The sessions of every project. A journal is read only when its row is wanted.
import fs from 'node:fs';
import { journalFile, listSessions, type SessionInfo } from '../journal/list.ts';
import { tildify } from '../paths.ts';
import { listRuns } from '../runs/folders.ts';
import { loadSettings } from '../settings/settings.ts';
import { EVERYTHING, type Filter } from './filters.ts';
import { sinceLastLook } from './looked.ts';
import { summariseSession } from './sessions.ts';

type Summary = ReturnType<typeof summariseSession>;

/** A journal up to this size is judged in about a millisecond. */
const QUICK_BYTES = 64 * 1024;

export class SessionList {
  /** Running sessions, then the newest. */
  sessions: SessionInfo[] = [];
  running = new Set<string | undefined>();
  private readonly unseen = sinceLastLook();
  private readonly opened = new Map<string, number>();
  private readonly judged = new Map<string, { updated: number; summary: Summary }>();
  private settings = loadSettings();

  constructor() {
    this.refresh();
  }

  /** Says whether anything has changed. */
  refresh(): boolean {
    const [before, ran, settings] = [this.sessions, [...this.running].join(), this.settings];
    this.settings = loadSettings();
    if (settings !== this.settings) this.judged.clear();
    this.running = new Set(listRuns().map((run) => run.session));
    this.sessions = listSessions().sort((a, b) => Number(this.running.has(b.id)) - Number(this.running.has(a.id)));
    return (
      settings !== this.settings ||
      ran !== [...this.running].join() ||
      before.length !== this.sessions.length ||
      before.some(({ updated }, index) => updated !== this.sessions[index]?.updated)
    );
  }

  /** It has finished since the person last looked. */
  isNew(session: SessionInfo): boolean {
    return (
      !this.running.has(session.id) && this.unseen(session) && session.updated > (this.opened.get(session.id) ?? 0)
    );
  }

  noteOpened({ id }: SessionInfo): void {
    this.opened.set(id, Date.now());
  }

  /** What was last worked out, if anything. */
  summary({ id }: SessionInfo): Summary | undefined {
    return this.judged.get(id)?.summary;
  }

  isJudged({ id, updated }: SessionInfo): boolean {
    return this.judged.get(id)?.updated === updated;
  }

  isQuick({ file }: SessionInfo): boolean {
    return (fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) <= QUICK_BYTES;
  }

  judge(session: SessionInfo): void {
    this.judged.set(session.id, { updated: session.updated, summary: summariseSession(session) });
  }

  needsAttention(session: SessionInfo): boolean {
    const summary = this.summary(session);
    return !!summary && ('problem' in summary || summary.badges.some(({ tone }) => tone !== 'good'));
  }

  texts(session: SessionInfo): string[] {
    const summary = this.summary(session);
    if (!summary || 'problem' in summary) return [session.id];
    const { id, agent, project, prompt, badges } = summary;
    return [id, agent, project, tildify(project), prompt, ...badges.map(({ text }) => text)];
  }

  filters(here: { id: string }): Filter<SessionInfo>[] {
    const folder = journalFile(here.id, '').replace(/[^/]*$/, '');
    return [
      EVERYTHING,
      { name: 'new', keeps: (session) => this.isNew(session) },
      { name: 'this project', keeps: ({ file }) => file.startsWith(folder) },
      { name: 'marked', keeps: (session) => this.needsAttention(session) },
    ];
  }
}
