import { count } from '../cli/output.ts';
import { tildify } from '../paths.ts';
import type { Paint } from '../terminal/colour.ts';
import { clip, pad, widthOf, wrap } from '../terminal/columns.ts';
import { visible } from '../terminal/sanitise.ts';
import { squeezed } from '../text.ts';
import type { Badge, CallView, Review, TurnView } from './view.ts';
import {
  callOutcome,
  callText,
  checkOutcome,
  claimText,
  dateAndTime,
  sessionFacts,
  some,
  TONES,
  wasStopped,
} from './words.ts';

export interface Page {
  width: number;
  paint: Paint;
  /** Leave nothing out. */
  full: boolean;
}

const INDENT = '  ';
const LABEL = 9;
const MOST_LISTED = 6;

export function reviewText(review: Review, page: Page): string {
  const { session, badges, assurances, turns, notes, limits } = review;
  const { paint, width } = page;
  const sentences = (texts: string[]): string[] => texts.flatMap((text) => wrap(visible(text), width));
  const title = `Session ${session.id} · ${session.agent} · ${tildify(session.project)}`;
  const blocks = [
    [
      ...sentences([title]).map((line) => paint('bold', line)),
      ...sentences([[dateAndTime(session.started), ...sessionFacts(review)].join(' · ')]).map((l) => paint('dim', l)),
    ],
    [
      ...badges.flatMap((badge) => badgeLines(badge, '', page)),
      ...sentences(assurances.length ? [assurances.join(' ')] : []),
    ],
    sentences(notes),
    ...turns.map((turn) => turnLines(turn, page)),
    row('Limits', limits, '', page),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function turnLines(turn: TurnView, page: Page): string[] {
  const { paint, width, full } = page;
  const label = `Turn ${turn.index}${turn.interrupted ? ' (interrupted)' : ''}  `;
  const prompt = wrap(visible(squeezed(turn.prompt)), width - label.length, full ? Infinity : 2);
  const checks = turn.checks.map((check) => `${check.command} ${checkOutcome(check)}`);
  const evidence = [
    ...turn.secrets.map((mark) => ({ ...mark, what: claimText(mark.claim, mark.path) })),
    ...turn.blindEdits.map((mark) => ({ ...mark, what: `Edited ${mark.path}` })),
  ].filter((mark) => full || mark.weak);
  const changed = turn.changed.map((file) => file.path);
  const taints = turn.calls.flatMap((call) => (call.taint ? `Outside text from ${call.taint}` : []));
  return [
    ...prompt.map((line, index) => (index ? ' '.repeat(label.length) : paint('cyan', label)) + paint('bold', line)),
    ...turn.badges.flatMap((badge) => badgeLines(badge, INDENT, page)),
    ...row(
      'Evidence',
      latest(
        evidence.map((mark) => `${mark.what}: ${mark.evidence}`),
        full,
      ),
      INDENT,
      page,
    ),
    ...row('Changed', changed.length > 0 ? [some(changed, full ? Infinity : 8)] : [], INDENT, page),
    ...row('Checks', latest(checks, full), INDENT, page),
    ...row('Tainted', latest([...new Set(taints)], full), INDENT, page),
    ...row('Note', turn.notes, INDENT, page),
    ...labelled('Calls', callLines(turn.calls, page), INDENT, page),
  ].map((line) => line.trimEnd());
}

function badgeLines({ tone, text, detail }: Badge, indent: string, { paint, width }: Page): string[] {
  const { sign, style } = TONES[tone];
  const name = visible(text);
  let left = name.length;
  return wrap(detail ? `${name}  ${visible(detail)}` : name, width - indent.length - 2).map((line, index) => {
    const coloured = line.slice(0, Math.max(0, left));
    left -= line.length + 1;
    return indent + paint(style, `${index ? ' ' : sign} ${coloured}`) + line.slice(coloured.length);
  });
}

/** Every call that did not run, and the last few of the rest. */
function callLines(calls: CallView[], { paint, width, full }: Page): string[] {
  const room = width - INDENT.length - LABEL;
  const listed = calls.filter((call, index) => full || wasStopped(call) || index >= calls.length - MOST_LISTED);
  const lines = listed.flatMap((call) => {
    const outcome = callOutcome(call);
    const tail = outcome && `  ${outcome}`;
    const summary = visible(callText(call));
    const shown = full ? wrap(summary, room - widthOf(tail)) : [clip(summary, room - widthOf(tail))];
    const why = full ? `${call.decision}: ${call.reason}` : call.status === 'denied' ? call.reason : '';
    return [
      ...shown.map(
        (line, index) =>
          line + (tail && index === shown.length - 1 ? paint(wasStopped(call) ? 'red' : 'dim', tail) : ''),
      ),
      ...(why
        ? wrap(visible(why), room - 2, full ? Infinity : MOST_LISTED).map((line) => `  ${paint('dim', line)}`)
        : []),
    ];
  });
  const hidden = calls.length - listed.length;
  return hidden > 0 ? [paint('dim', `${count(hidden, 'earlier call')} not listed (--full)`), ...lines] : lines;
}

function latest(items: string[], full: boolean): string[] {
  const hidden = items.length - MOST_LISTED;
  return full || hidden <= 0 ? items : [`${hidden} more not listed (--full)`, ...items.slice(hidden)];
}

function row(label: string, items: string[], indent: string, page: Page): string[] {
  const lines = items.flatMap((item) => wrap(visible(item), page.width - indent.length - LABEL));
  return labelled(label, lines, indent, page);
}

function labelled(label: string, lines: string[], indent: string, { paint }: Page): string[] {
  return lines.map((line, index) => indent + (index ? pad('', LABEL) : paint('dim', pad(label, LABEL))) + line);
}
