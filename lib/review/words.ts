// The words for each mark, shared by the live badge, the reports and the screens.
import { count } from '../cli/output.ts';
import type { CheckRun, Claim, SecretMark, Standing, Verdict } from '../marks/marks.ts';
import type { Style } from '../terminal/colour.ts';
import type { Badge, CallView, CheckView, Review } from './view.ts';

export const VERDICTS: Readonly<Record<Verdict, Pick<Badge, 'text' | 'tone'>>> = {
  failed: { text: 'Checks failed', tone: 'bad' },
  unverified: { text: 'Unverified', tone: 'warn' },
  verified: { text: 'Verified', tone: 'good' },
};

export const TONES: Readonly<Record<Badge['tone'], { sign: string; style: Style }>> = {
  good: { sign: '✓', style: 'green' },
  bad: { sign: '✗', style: 'red' },
  warn: { sign: '!', style: 'yellow' },
};

export const DECISION_STYLES: Readonly<Record<CallView['decision'], Style>> = {
  allow: 'dim',
  ask: 'yellow',
  deny: 'red',
};

export const SETTLED_LATER = 'Checked in a later turn';

/** The badge's opening words, and the short form for a file's further claims. The first that applies leads. */
const CLAIMS: Readonly<Record<Claim, [lead: string, also: string]>> = {
  read: ['Read', 'read'],
  named: ['Command named', 'named by a command'],
  opened: ['Opened', 'opened'],
  shown: ['Showed a value from', 'shown in output'],
};

export const SECRET_EVIDENCE: Readonly<Record<SecretMark['how'], string>> = {
  tool: 'A read or search tool opened it.',
  match: 'A search printed a match from it.',
  mention: 'It was attached to the prompt.',
  command: "It was one of a command's words, which may or may not have read it.",
  kernel: 'The kernel saw it opened while a call ran.',
  output: 'One of its values was in the output.',
  terminal:
    'One of its values was in what the agent printed. The model may not have seen it, so this evidence is weaker.',
  process: 'It was opened during the turn. No call is known, so this evidence is weaker.',
};

export const BLIND_EVIDENCE = {
  call: 'No earlier call had read, searched or named it.',
  weak: 'It changed during the turn with no earlier read seen. No call is known, so this evidence is weaker.',
};

/** Why a file's diff is left out. */
export const OMITTED = {
  secret: 'The contents of a secret file are never shown.',
  binary: 'It is not text.',
  'too-large': 'It is too large to compare.',
  pruned: 'Its snapshots have been pruned.',
};

export function verdictBadge({ verdict, basis, settledBy }: Standing): Badge[] {
  if (verdict === null) return [];
  const [last] = basis;
  let detail = checkNames(basis);
  if (verdict === 'unverified') detail = last ? `${last.command} ran, exit not seen` : 'no check after the last edit';
  const turns = [...new Set(settledBy.map((run) => run.turn))].sort((a, b) => a - b);
  if (turns.length > 0) detail = `${SETTLED_LATER}. ${detail} in turn ${turns.join(' and ')}`;
  return [{ kind: 'verdict', ...VERDICTS[verdict], detail }];
}

export function secretBadge(marks: { path: string; claim: Claim }[]): Badge[] {
  const files = [...new Set(marks.map((mark) => mark.path))];
  const badge = { kind: 'secret', tone: 'warn' } as const;
  if (files.length > 1) return [{ ...badge, text: count(files.length, 'secret file'), detail: some(files) }];
  const [first, ...more] = (Object.keys(CLAIMS) as Claim[]).filter((claim) => marks.some((m) => m.claim === claim));
  if (!first) return [];
  const detail = more.length > 0 ? `also ${more.map((claim) => CLAIMS[claim][1]).join(', ')}` : undefined;
  return [{ ...badge, text: claimText(first, files[0] ?? ''), detail }];
}

export function blindBadge(paths: string[]): Badge[] {
  const files = [...new Set(paths)];
  return files.length > 0 ? [{ kind: 'blind', tone: 'warn', text: 'Edited without reading', detail: some(files) }] : [];
}

export function claimText(claim: Claim, file: string): string {
  return `${CLAIMS[claim][0]} ${file}`;
}

/** The worst verdict, with `1 turn failed, 2 verified`, or `3 turns` when they agree. */
export function tallyBadge(tally: Record<Verdict, number>): Badge[] {
  const worst = worstOf(tally);
  const verdicts = (Object.keys(VERDICTS) as Verdict[]).filter((verdict) => tally[verdict] > 0);
  const amounts = verdicts.map((each, index) => `${index ? tally[each] : count(tally[each], 'turn')} ${each}`);
  const detail = worst && verdicts.length === 1 ? count(tally[worst], 'turn') : amounts.join(', ');
  return worst ? [{ kind: 'verdict', ...VERDICTS[worst], detail }] : [];
}

export function worstOf(tally: Record<Verdict, number>): Verdict | null {
  return (Object.keys(VERDICTS) as Verdict[]).find((verdict) => tally[verdict] > 0) ?? null;
}

/** Several checks of one line share its time, so a time is given only for a single one. */
export function checkNames(runs: CheckRun[]): string {
  const [only] = runs;
  if (runs.length === 1 && only?.ms !== undefined) return `${only.command} (${duration(only.ms)})`;
  return some([...new Set(runs.map((run) => run.command))]);
}

/** `passed in 412 ms, before the last edit` */
export function checkOutcome({ result, why, ms, stale }: CheckView): string {
  const ending = result === 'unseen' ? `ran, exit not seen: ${why}` : result;
  const time = result === 'unseen' || ms === undefined ? '' : ` in ${duration(ms)}`;
  return `${ending}${time}${stale ? ', before the last edit' : ''}`;
}

/** `$ npm test`, `edit src/a.js` */
export function callText({ tool, summary, subagent }: { tool: string; summary: string; subagent?: string }): string {
  return `${subagent ? '(subagent) ' : ''}${toolWord(tool)} ${oneRow(summary)}`;
}

export function toolWord(tool: string): string {
  return tool === 'shell' ? '$' : tool.replace('_file', '');
}

/** A command of several lines, for a list. Spelt out, its breaks would look like the `\n` of a string. */
export function oneRow(command: string): string {
  return command.replaceAll('\n', ' ↵ ');
}

export function wasStopped({ status }: CallView): boolean {
  return status === 'denied' || status === 'rejected';
}

/** How a call ended, where that is worth a word. */
export function callOutcome({ status, exit, declined }: CallView): string {
  if (status === 'denied') return declined ? 'declined' : 'denied';
  if (status === 'unknown') return 'no result';
  if (exit && (status === 'ok' || status === 'failed')) return `exit ${exit}`;
  return status === 'ok' ? '' : status;
}

/** `3 turns`, `14 calls`, `untrusted`, `tainted`… */
export function sessionFacts({ session, turns }: Review): string[] {
  const calls = turns.flatMap((turn) => turn.calls);
  const denied = calls.filter((call) => call.status === 'denied').length;
  return [
    count(turns.length, 'turn'),
    count(calls.length, 'call') + (denied > 0 ? ` (${denied} denied)` : ''),
    session.imported ? 'imported' : session.trusted ? 'trusted' : 'untrusted',
    ...(['auto', 'unattended', 'tainted'] as const).filter((flag) => session[flag]),
  ];
}

export function duration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** `2027-01-02 14:05`, in local time. */
export function dateAndTime(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return local.toJSON()?.slice(0, 16).replace('T', ' ') ?? 'unknown time';
}

/** `a, b, c and 4 more` */
export function some(items: string[], most: number = 3): string {
  return items.length > most ? `${items.slice(0, most).join(', ')} and ${items.length - most} more` : items.join(', ');
}
