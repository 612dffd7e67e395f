// The inbox in words. Everything that comes out of here is safe to print.
import { describeDraft } from '../approvals/describe.ts';
import { count } from '../cli/output.ts';
import { tildify } from '../paths.ts';
import { dateAndTime, TONES, VERDICTS } from '../review/words.ts';
import type { Paint } from '../terminal/colour.ts';
import { clip, pad } from '../terminal/columns.ts';
import { quoted, visible } from '../terminal/sanitise.ts';
import type { FinishedItem, InboxItem, Origin } from './items.ts';
import { ENDINGS, HEADINGS, timeLeft } from './words.ts';

/** Two lines an item, under headings. */
export function inboxText(items: InboxItem[], { paint, width }: { paint: Paint; width: number }): string {
  const indent = Math.max(...items.map(({ id }) => id.length)) + 2;
  return Object.entries(HEADINGS)
    .flatMap(([kind, heading]) => {
      const rows = items
        .filter((item) => item.kind === kind)
        .flatMap((item) => [
          `  ${paint('cyan', pad(item.id, indent))}${clip(visible(item.title), width - indent - 2)}`,
          `  ${pad('', indent)}${paint('dim', clip(itemFacts(item), width - indent - 2))}`,
        ]);
      return rows.length > 0 ? [paint('bold', heading), ...rows].join('\n') : [];
    })
    .join('\n\n');
}

/** What a list says of an item besides its title. */
export function itemFacts(item: InboxItem): string {
  const [first] = item.sessions;
  return visible(
    [
      ...(item.kind === 'finished' ? [...verdictOf(item), endingOf(item), ...item.marks] : []),
      item.kind === 'ask' && timeLeft(Math.min(...item.sessions.map(({ deadline }) => deadline))),
      item.kind === 'draft' && item.approved && 'approved, not sent',
      item.choices.includes('untaint') && 'tainted',
      item.sessions.length > 1
        ? count(item.sessions.length, 'worker')
        : first && `${first.agent} in ${tildify(first.project)}`,
    ]
      .filter(Boolean)
      .join(' · '),
  );
}

/** An item in full. Only a draft has a diff. */
export function itemDetail(item: InboxItem): { text: string; diff: string } {
  if (item.kind === 'draft') {
    const { text, diff } = describeDraft(item.id);
    return { text, diff };
  }
  return { text: passagesOf(item).join('\n\n'), diff: '' };
}

export async function describeItem(item: InboxItem): Promise<string> {
  return Object.values(itemDetail(item)).filter(Boolean).join('\n\n');
}

function passagesOf(item: Exclude<InboxItem, { kind: 'draft' }>): string[] {
  if (item.kind === 'ask') {
    const waiters = item.sessions.map(({ cwd, why, snapshot, deadline, ...origin }) =>
      table([
        ...rowsOf({ ...origin, project: cwd }),
        ['Why', why],
        ['Undo', snapshot],
        ['Deadline', timeLeft(deadline)],
      ]),
    );
    return [`${visible(item.tool)} waits for your answer\n${quoted(item.what)}`, ...waiters];
  }
  const origin = item.sessions.flatMap(rowsOf);
  if (item.kind === 'declined') {
    const calls = item.calls.map(
      ({ at, summary, reason }) => `${dateAndTime(at)}\n${quoted(summary)}\n${visible(reason)}`,
    );
    return [`${count(item.calls.length, 'call')} declined`, table(origin), ...calls];
  }
  const facts = table([
    ...origin,
    ['Ended', `${dateAndTime(item.at)}, ${endingOf(item).toLowerCase()}`],
    ['Verdict', verdictOf(item)[0]],
    ['Marks', item.marks.join(' · ')],
    ['Branch', item.branch],
    ['Review', item.state === 'unstarted' ? undefined : `tori review ${item.sessions[0]?.session}`],
    ['Output', item.worker && `tori workers log ${item.worker}`],
  ]);
  return [quoted(item.title), facts, ...(item.problem ? [quoted(item.problem)] : [])];
}

type Row = [label: string, value: string | undefined];

function rowsOf({ agent, session, project, taint }: Origin): Row[] {
  return [
    ['From', `${agent}, session ${session}, in ${tildify(project)}`],
    ['Tainted by', taint],
  ];
}

function table(rows: Row[]): string {
  return rows.flatMap(([label, value]) => (value ? `${pad(label, 12)}${visible(value)}` : [])).join('\n');
}

function verdictOf({ verdict }: FinishedItem): string[] {
  return verdict ? [`${TONES[VERDICTS[verdict].tone].sign} ${VERDICTS[verdict].text}`] : [];
}

function endingOf({ state, code }: FinishedItem): string {
  return state === 'failed' ? `Failed with exit ${code}` : ENDINGS[state];
}
