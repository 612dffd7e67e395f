// The inbox is not stored anywhere: it is read from what drafts, sessions and workers leave in the state folder.
import fs from 'node:fs';
import { listDrafts } from '../approvals/drafts.ts';
import { count } from '../cli/output.ts';
import { daysAgo } from '../history/days.ts';
import { listRuns } from '../runs/folders.ts';
import { KEPT_DAYS, modified, namesIn } from '../stored/files.ts';
import { shorten, squeezed } from '../text.ts';
import { isActive, listWorkers, seenFile, type Worker } from '../workers/record.ts';
import { isAwaited } from '../workers/waiting.ts';
import { listAsks, type ParkedAsk } from './asks.ts';
import type { AskItem, Choice, DeclinedItem, DraftItem, FinishedItem, InboxItem, Origin } from './items.ts';
import { declinedIn, finishOf, noticePath } from './notices.ts';
import { storyOf } from './story.ts';

/** What waits for an answer comes first, oldest first. Then what is only to be read, newest first. */
export function listInbox(): InboxItem[] {
  const running = new Set(listRuns().map(({ session }) => session));
  const newestFirst = (a: InboxItem, b: InboxItem): number => b.at - a.at;
  return [
    ...askItems(),
    ...draftItems(),
    ...declinedItems().sort(newestFirst),
    ...[...endedWorkers(), ...endedTurns(running)].sort(newestFirst),
  ];
}

/** Asks about one command are one item. It has the id of the newest, and an answer never covers one that came later. */
function askItems(): AskItem[] {
  const groups = new Map<string, ParkedAsk[]>();
  for (const ask of listAsks()) groups.set(ask.key, [...(groups.get(ask.key) ?? []), ask]);
  return [...groups.values()].map((asks) => {
    const { id, at, tool, what } = asks.at(-1) as ParkedAsk;
    const sessions = asks.map(({ session, agent, project, taint, cwd, why, snapshot, deadline }) => {
      return { session, agent, project, taint, cwd, why, snapshot, deadline };
    });
    return { kind: 'ask', id, at, title: oneLine(what), tool, what, ...from(sessions, 'allow', 'deny') };
  });
}

function draftItems(): DraftItem[] {
  return listDrafts().flatMap((draft) => {
    const { id, created: at, expires, state, summary, session, agent, project } = draft;
    const approved = state === 'approved';
    if (state !== 'waiting' && (!approved || isAwaited(draft))) return [];
    const choices: Choice[] = approved ? ['send', 'deny'] : ['allow', 'send', 'deny'];
    const origin = storyOf(session)?.origin ?? { session, agent, project };
    return { kind: 'draft', id, at, title: oneLine(summary), approved, expires, ...from([origin], ...choices) };
  });
}

function declinedItems(): DeclinedItem[] {
  return keptNotices('declined').flatMap((session) => {
    const calls = declinedIn(session);
    const [origin, last] = [storyOf(session)?.origin, calls.at(-1)];
    if (!origin || !last) return [];
    const title = oneLine(last.summary) + (calls.length > 1 ? `, and ${count(calls.length - 1, 'other call')}` : '');
    return { kind: 'declined', id: `d-${session}`, at: last.at, title, calls, ...from([origin], 'dismiss') };
  });
}

function endedWorkers(): FinishedItem[] {
  return listWorkers().flatMap((worker) => {
    if (isActive(worker) || fs.existsSync(seenFile(worker.id))) return [];
    const { id, session = id, agent, cwd, command, branch, started, end } = worker;
    const {
      origin = { session, agent, project: cwd },
      prompt = '',
      verdict = null,
      marks = [],
    } = storyOf(session) ?? {};
    const state = worker.state as Exclude<Worker['state'], 'starting' | 'running'>;
    const facts = { state, code: end?.code, problem: end?.problem, verdict, marks, worker: id, branch };
    const title = oneLine(prompt || command);
    return { kind: 'finished', id: `w-${id}`, at: end?.at ?? started, title, ...facts, ...from([origin], 'dismiss') };
  });
}

function endedTurns(running: Set<string | undefined>): FinishedItem[] {
  return keptNotices('finished').flatMap((session) => {
    const [finish, story] = [finishOf(session), storyOf(session)];
    // A session that has been given more to do is no longer finished.
    if (!finish || !story || story.prompted > finish.at) return [];
    const [{ at, code }, { origin, prompt, verdict, marks }] = [finish, story];
    const state = code ? 'failed' : code === undefined && running.has(session) ? 'idle' : 'finished';
    const facts = { title: oneLine(prompt), state, code, verdict, marks } as const;
    return { kind: 'finished', id: `f-${session}`, at, ...facts, ...from([origin], 'dismiss') };
  });
}

function keptNotices(kind: 'declined' | 'finished'): string[] {
  const oldest = daysAgo(KEPT_DAYS);
  return namesIn(noticePath(kind)).filter((session) => modified(noticePath(kind, session)) > Math.max(oldest, 0));
}

function from<Each extends Origin>(sessions: Each[], ...choices: Choice[]): { sessions: Each[]; choices: Choice[] } {
  return { sessions, choices: sessions.some(({ taint }) => taint !== undefined) ? [...choices, 'untaint'] : choices };
}

function oneLine(text: string): string {
  return shorten(squeezed(text), 200);
}
