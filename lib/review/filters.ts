// What needs attention in a session, and the ways to narrow its lists.
import type { CallView, Review, TurnView } from './view.ts';
import { checkOutcome, claimText, wasStopped } from './words.ts';

export interface Filter<Item> {
  name: string;
  keeps(item: Item): boolean;
}

/** One thing that a turn's marks rest on. */
export interface Clue {
  kind: 'check' | 'secret' | 'blind' | 'taint';
  tone: 'good' | 'bad' | 'warn';
  text: string;
  evidence: string;
  call?: string;
  /** The turn that holds the call. */
  turn: number;
}

export const EVERYTHING: Filter<unknown> = { name: 'all', keeps: () => true };

export const TURN_FILTERS: readonly Filter<TurnView>[] = [
  EVERYTHING,
  { name: 'marked', keeps: isMarked },
  { name: 'failed or unverified', keeps: ({ verdict }) => verdict === 'failed' || verdict === 'unverified' },
  { name: 'changed files', keeps: ({ changed }) => changed.length > 0 },
];

export function callFilters(marked: (call: CallView) => boolean): Filter<CallView>[] {
  return [
    EVERYTHING,
    { name: 'marked', keeps: marked },
    { name: 'asked or denied', keeps: ({ decision }) => decision !== 'allow' },
    { name: 'commands', keeps: ({ tool }) => tool === 'shell' },
    { name: 'writes', keeps: (call) => call.class === 'write' },
  ];
}

/** Anything but a clean pass. */
export function isMarked({ badges, calls }: TurnView): boolean {
  return badges.some(({ tone }) => tone !== 'good') || calls.some((call) => wasStopped(call) || call.taint);
}

/** The turn to open on: the latest that is failed, or else unverified, or else marked, or else the last. */
export function mostPressing({ turns }: Review): TurnView | undefined {
  return (
    turns.findLast(({ verdict }) => verdict === 'failed') ??
    turns.findLast(({ verdict }) => verdict === 'unverified') ??
    turns.findLast(isMarked) ??
    turns.at(-1)
  );
}

export function cluesOf({ index: turn, checks, settledBy, secrets, blindEdits, calls }: TurnView): Clue[] {
  return [
    ...[...checks, ...settledBy].map((check): Clue => ({
      kind: 'check',
      tone: check.result === 'failed' ? 'bad' : check.result === 'passed' && !check.stale ? 'good' : 'warn',
      text: check.command,
      evidence: checkOutcome(check) + (check.turn === turn ? '' : `, in turn ${check.turn}`),
      call: check.call,
      turn: check.turn,
    })),
    ...secrets.map(({ claim, path, evidence, call }): Clue => {
      return { kind: 'secret', tone: 'warn', text: claimText(claim, path), evidence, call, turn };
    }),
    ...blindEdits.map(({ path, evidence, call }): Clue => {
      return { kind: 'blind', tone: 'warn', text: `Edited ${path} without reading`, evidence, call, turn };
    }),
    ...calls.flatMap(({ taint, id }): Clue[] => {
      const evidence = `Outside text from ${taint} reached the model.`;
      return taint ? [{ kind: 'taint', tone: 'warn', text: 'Tainted', evidence, call: id, turn }] : [];
    }),
  ];
}

export function turnTexts({ prompt, badges, changed, secrets, calls }: TurnView): string[] {
  const paths = [...changed, ...secrets].map(({ path }) => path);
  return [prompt, ...badges.map(({ text }) => text), ...paths, ...calls.map(({ summary }) => summary)];
}

export function callTexts({ summary, tool, name, decision, reason }: CallView): string[] {
  return [summary, tool, name, decision, reason];
}

/** Whether one of the texts holds the query as it is typed, in either letter case. */
export function matcher(query: string): (texts: () => string[]) => boolean {
  const pattern = new RegExp(query.trim().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'iu');
  return (texts) => !query.trim() || texts().some((text) => pattern.test(text));
}
