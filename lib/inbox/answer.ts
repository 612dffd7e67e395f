// The caller has made sure that a person is answering. `by` says from where, and goes to the audit log.
import fs from 'node:fs';
import { answerDraft, listDrafts, outcomeOf, readDraft, withdrawApproval } from '../approvals/drafts.ts';
import { count } from '../cli/output.ts';
import { ToriError } from '../errors.ts';
import { audit } from '../gate/audit/write.ts';
import { sessionById } from '../journal/list.ts';
import { listRuns } from '../runs/folders.ts';
import { redactShapes } from '../secrets/shapes.ts';
import { untaint } from '../session/untaint.ts';
import { putJson } from '../stored/files.ts';
import { seenFile } from '../workers/record.ts';
import { isAwaited } from '../workers/waiting.ts';
import { answerAsk, listAsks, type ParkedAsk } from './asks.ts';
import { listInbox } from './inbox.ts';
import type { DeclinedItem, DraftItem, FinishedItem, InboxAnswer, InboxItem, Origin } from './items.ts';
import { noticePath } from './notices.ts';

const LONGEST_NOTE = 2000;
/** A shorter start of an id could come to mean an item that the person never saw. */
const SHORTEST_ID = 4;

/** Answers the item with this id or start of an id, and says what came of it. */
export async function answerInbox(id: string, { choice, note }: InboxAnswer, by: string): Promise<string> {
  if (note && note.length > LONGEST_NOTE) throw new ToriError(`A note may have ${LONGEST_NOTE} characters at most.`, 2);
  const asks = asksUpTo(id);
  if (asks.length > 0 && (choice === 'allow' || choice === 'deny'))
    return answerAsks(asks, choice === 'allow', by, note);
  if (asks.length > 0 && choice === 'untaint') return clearTaint(asks, by);
  const item = findItem(id);
  if (!item.choices.includes(choice))
    throw new ToriError(`${id} does not take "${choice}". It takes: ${item.choices.join(', ')}.`, 2);
  if (choice === 'untaint') return clearTaint(item.sessions, by);
  if (item.kind === 'draft') return settleDraft(item, { choice, note }, by);
  if (item.kind !== 'ask') await dismiss(item, by);
  return `Dismissed ${item.id}.`;
}

export function findItem(id: string): InboxItem {
  if (id.length < SHORTEST_ID) throw new ToriError(`Type at least ${SHORTEST_ID} characters of the id.`, 2);
  const found = listInbox().filter((item) => isStartOf(item.id, id));
  if (found.length > 1) throw new ToriError(`${found.length} items start with "${id}". Type more of the id.`, 2);
  if (found[0]) return found[0];
  const spent = listDrafts().find((draft) => draft.state === 'spent' && isStartOf(draft.id, id));
  if (spent) throw new ToriError(`The approval of draft ${spent.id} is spent. ${outcomeOf(spent)}`);
  throw new ToriError(
    `Nothing in the inbox has the id "${id}". It may have been answered, changed or run out of time: look again with \`tori inbox\`.`,
  );
}

/** That ask, and the earlier ones about the same command: what the person saw under this id. */
function asksUpTo(id: string): ParkedAsk[] {
  const asks = listAsks();
  const index = asks.findIndex((ask) => isStartOf(ask.id, id));
  const ids = [...asks, ...listDrafts()].filter((each) => isStartOf(each.id, id));
  if (index >= 0 && ids.length > 1)
    throw new ToriError(`${ids.length} items start with "${id}". Type more of the id.`, 2);
  return asks.slice(0, index + 1).filter(({ key }) => key === asks[index]?.key);
}

async function answerAsks(asks: ParkedAsk[], allow: boolean, by: string, note?: string): Promise<string> {
  const verb = allow ? 'Allowed once' : 'Denied';
  let answered = 0;
  for (const ask of asks) {
    const log = (decision: 'allow' | 'deny', reason: string): Promise<void> =>
      audit({ ...entryFor(ask), class: ask.class, decision, summary: ask.what, reason });
    // First, so that nothing is allowed that the log does not have.
    await log(allow ? 'allow' : 'deny', `${verb} by ${by}${note ? `: ${redactShapes(note)}` : '.'}`);
    if (answerAsk(ask, { choice: allow ? 'once' : 'deny', note })) answered++;
    else await log('deny', `The ask was already over, so the answer by ${by} does not count.`);
  }
  if (answered === 0) throw new ToriError('That ask has just been answered, or has run out of time.');
  return `${verb}, for ${count(answered, 'waiting call')}.`;
}

async function settleDraft(item: DraftItem, { choice, note }: InboxAnswer, by: string): Promise<string> {
  if (!item.approved) await answerDraft(item.id, choice !== 'deny', by, note);
  else if (choice === 'deny') await withdrawApproval(item.id, by, note);
  if (choice === 'deny') return `Denied draft ${item.id}.`;
  if (choice === 'send') return (await import('../approvals/spend.ts')).sendDraft(item.id, by);
  const draft = readDraft(item.id);
  const send = `tori inbox send ${item.id}`;
  if (draft.state === 'spent' || isAwaited(draft))
    return `Approved draft ${item.id}. Its worker waited for it, and goes on.`;
  return listRuns().some(({ session }) => session === draft.session)
    ? `Approved draft ${item.id}. It goes out when its session tries again, or now with: ${send}`
    : `Approved draft ${item.id}. Its session has ended, so to carry it out: ${send}`;
}

async function clearTaint(origins: Origin[], by: string): Promise<string> {
  const cleared: string[] = [];
  for (const id of new Set(origins.map(({ session }) => session))) {
    const session = sessionById(id);
    if (session && (await untaint(session, by))) cleared.push(id);
  }
  return cleared.length > 0 ? `Cleared the taint of ${cleared.join(', ')}.` : 'There was no taint to clear.';
}

export async function dismiss(item: DeclinedItem | FinishedItem, by: string): Promise<void> {
  const origin = item.sessions[0] as Origin;
  const texts = { summary: `${item.kind}: ${item.title}`, reason: `Dismissed by ${by}.` };
  await audit({ ...entryFor(origin), class: '-', decision: 'allow', ...texts });
  if (item.kind === 'finished' && item.worker) putJson(seenFile(item.worker), {});
  else fs.rmSync(noticePath(item.kind, origin.session), { force: true });
}

function entryFor({ session, agent, taint }: Origin): {
  session: string;
  agent: string;
  tool: string;
  tainted: boolean;
} {
  return { session, agent, tool: 'inbox', tainted: taint !== undefined };
}

function isStartOf(id: string, typed: string): boolean {
  return typed.length >= SHORTEST_ID && id.startsWith(typed.toLowerCase());
}
