// Drafts on disk, a folder each. Every step of a draft's life is a file that can be made only once, so nothing is locked.
import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { codeOf, ToriError } from '../errors.ts';
import { audit } from '../gate/audit/write.ts';
import { sha256 } from '../hash.ts';
import { DAY_MS } from '../history/days.ts';
import { statePath } from '../paths.ts';
import { redactShapes } from '../secrets/shapes.ts';
import { flag, maybe, text, time } from '../stored/fields.ts';
import { makeFolder, namesIn } from '../stored/files.ts';
import { randomToken } from '../token.ts';
import { type Action, summarise } from './action.ts';

const VERSION = 1;
const WAITS_MS = 7 * DAY_MS;
const APPROVAL_MS = DAY_MS;
const KEPT_MS = 14 * DAY_MS;
const ID = /^[0-9a-f]{12}$/;

export interface Proposal {
  session: string;
  agent: string;
  /** The top of the session's working tree. */
  project: string;
  /** Where git and gh run for it. */
  folder: string;
  /** Where the session's taint came from. */
  taint?: string;
  action: Action;
  /** What the person should know besides. */
  notes: string[];
}

/** Each is a file beside draft.json, whose version is theirs too. */
const STEPS = {
  /** A draft that gave way to a newer one has `replacedBy`. */
  answer: v.object({ approved: flag, by: text, at: time, note: maybe.text, replacedBy: maybe.text }),
  /** To take an approval back is to spend it on nothing, so that it cannot race with a use. */
  spent: v.object({ by: text, at: time, withdrawn: maybe.flag, note: maybe.text }),
  /** Missing after `spent` while it is under way, or if tori was killed. */
  outcome: v.object({ ok: flag, said: text }),
};
type Steps = { [Name in keyof typeof STEPS]: v.InferOutput<(typeof STEPS)[Name]> };

export interface Draft extends Proposal, Partial<Steps> {
  id: string;
  created: number;
  /** When the draft lapses, or its answer once it has one. */
  expires: number;
  state: 'waiting' | 'approved' | 'denied' | 'replaced' | 'expired' | 'spent';
  summary: string;
}

export const draftsFolder = (): string => statePath('drafts');
const diffFile = (id: string): string => path.join(draftsFolder(), id, 'diff');

/** Oldest first, in every state. */
export function listDrafts(): Draft[] {
  return namesIn(draftsFolder())
    .flatMap((id) => load(id) ?? [])
    .sort((a, b) => a.created - b.created);
}

export function readDraft(id: string): Draft {
  const draft = load(id);
  if (!draft) throw new ToriError(`There is no draft ${id}, or it is damaged.`);
  return draft;
}

export function readDiff({ id }: Draft): string {
  return fs.readFileSync(diffFile(id), 'utf8');
}

/** What came of a draft that is spent. */
export function outcomeOf({ outcome }: Draft): string {
  return (
    outcome?.said ?? 'It is under way, or tori was killed as it sent it, so it may have gone out: check the remote.'
  );
}

/** The caller has made sure that a person is answering. `by` says from where. */
export async function answerDraft(id: string, approve: boolean, by: string, said?: string): Promise<Draft> {
  const note = said && redactShapes(said);
  const mustWait = (): Draft => {
    const draft = readDraft(id);
    if (draft.state !== 'waiting') throw new ToriError(`Draft ${id} takes no answer: it is already ${draft.state}.`);
    return draft;
  };
  const draft = mustWait();
  // First, so that no approval exists which the log does not have.
  await auditDraft(draft, approve, `${approve ? 'approved' : 'denied'} by ${by}${note ? `: ${note}` : '.'}`);
  if (mark(id, 'answer', { approved: approve, by, at: Date.now(), note })) return readDraft(id);
  await auditDraft(draft, false, `had just been answered, so the answer by ${by} does not count.`);
  return mustWait();
}

/** Turns an approval that has not been spent into a denial. */
export async function withdrawApproval(id: string, by: string, said?: string): Promise<void> {
  const note = said && redactShapes(said);
  if (readDraft(id).state !== 'approved' || !mark(id, 'spent', { by, at: Date.now(), withdrawn: true, note }))
    throw new ToriError(`The approval of draft ${id} cannot be taken back: it is already ${readDraft(id).state}.`);
  await auditDraft(readDraft(id), false, `had its approval taken back by ${by}${note ? `: ${note}` : '.'}`);
}

export function auditDraft(draft: Draft, allowed: boolean, what: string): Promise<void> {
  const { id, session, agent, taint, summary } = draft;
  const entry = { session, agent, tool: 'approval', class: 'exec', tainted: taint !== undefined, summary };
  return audit({ ...entry, decision: allowed ? 'allow' : 'deny', reason: `Draft ${id} ${what}` });
}

/** The folder appears whole or not at all. */
export function saveDraft(proposal: Proposal, diff: string): Draft {
  const text = JSON.stringify({ version: VERSION, created: Date.now(), nonce: randomToken(), ...proposal });
  const id = idOf(text);
  makeFolder(draftsFolder());
  prune();
  const unfinished = fs.mkdtempSync(path.join(draftsFolder(), '.new-'));
  fs.writeFileSync(path.join(unfinished, 'draft.json'), text, { mode: 0o600 });
  fs.writeFileSync(path.join(unfinished, 'diff'), diff, { mode: 0o600 });
  fs.renameSync(unfinished, path.join(draftsFolder(), id));
  return readDraft(id);
}

/** Records a step, durably. Of all the processes that try, one gets true. */
export function mark<Name extends keyof Steps>(id: string, step: Name, value: Steps[Name]): boolean {
  // Made in the top folder, so that a watcher of that folder hears of every step.
  const unfinished = path.join(draftsFolder(), `.new-${randomToken()}`);
  try {
    fs.writeFileSync(unfinished, JSON.stringify(value), { mode: 0o600, flush: true });
    fs.linkSync(unfinished, path.join(draftsFolder(), id, `${step}.json`));
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  } finally {
    fs.rmSync(unfinished, { force: true });
  }
}

/** A draft that is damaged, altered or in another format is no draft. */
function load(id: string): Draft | undefined {
  if (!ID.test(id)) return undefined;
  const file = (name: string): string => path.join(draftsFolder(), id, `${name}.json`);
  const step = <Name extends keyof Steps>(name: Name): Steps[Name] | undefined =>
    fs.existsSync(file(name))
      ? (v.parse(STEPS[name], JSON.parse(fs.readFileSync(file(name), 'utf8'))) as Steps[Name])
      : undefined;
  try {
    const text = fs.readFileSync(file('draft'), 'utf8');
    const { version, nonce, ...stored } = JSON.parse(text);
    if (version !== VERSION || !nonce || idOf(text) !== id || !fs.existsSync(diffFile(id))) return undefined;
    const spent = step('spent');
    const answer = spent?.withdrawn ? { ...spent, approved: false } : step('answer');
    const steps = { answer, spent: spent?.withdrawn ? undefined : spent, outcome: step('outcome') };
    const expires = steps.answer ? steps.answer.at + APPROVAL_MS : stored.created + WAITS_MS;
    return { id, ...stored, ...steps, expires, state: stateOf(steps, expires), summary: summarise(stored.action) };
  } catch {
    return undefined;
  }
}

function stateOf({ answer, spent }: Partial<Steps>, expires: number): Draft['state'] {
  if (spent) return 'spent';
  if (answer?.replacedBy) return 'replaced';
  // The second test is for a clock that was put back, which must not make an approval last.
  if (Date.now() >= expires || (answer && answer.at - Date.now() > APPROVAL_MS)) return 'expired';
  if (!answer) return 'waiting';
  return answer.approved ? 'approved' : 'denied';
}

/** The id is a hash of the draft, so an answer to an id is an answer to exactly that text. */
function idOf(text: string): string {
  return sha256(text).slice(0, 12);
}

function prune(): void {
  for (const name of namesIn(draftsFolder())) {
    const entry = path.join(draftsFolder(), name);
    const changed = fs.statSync(entry, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - changed > KEPT_MS) fs.rmSync(entry, { recursive: true, force: true });
  }
}
