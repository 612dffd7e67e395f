// One page that loads nothing and runs nothing.
import { createHash } from 'node:crypto';
import { count } from '../cli/output.ts';
import type { JournalRecord } from '../journal/records.ts';
import { projectRelative, tildify } from '../paths.ts';
import { type FileDiff, turnDiff } from '../snapshots/diff.ts';
import { visible } from '../terminal/sanitise.ts';
import { STYLE } from './html-style.ts';
import type { Badge, CallView, Review, TurnView } from './view.ts';
import { callOutcome, checkOutcome, claimText, dateAndTime, OMITTED, sessionFacts, VERDICTS } from './words.ts';

const MOST_DIFF_LINES = 2000;
/** A longer diff starts folded. */
const MOST_OPEN_LINES = 80;

export function reviewHtml(review: Review, records: JournalRecord[]): string {
  const { session, verdict, badges, assurances, turns, limits, notes } = review;
  const title = verdict ? VERDICTS[verdict].text : 'No verdict';
  const style = createHash('sha256').update(STYLE).digest('base64');
  const facts = [session.agent, tildify(session.project), dateAndTime(session.started), ...sessionFacts(review)];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-${style}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · tori review ${text(session.id)}</title>
<style>${STYLE}</style>
</head>
<body>
<header>
<h1 class="${verdict ? VERDICTS[verdict].tone : ''}">${title}</h1>
<p class="soft">Session ${text([session.id, ...facts].join(' · '))}</p>
${list([...badges.map(badge), ...(assurances.length > 0 ? [text(assurances.join(' '))] : []), ...notes.map(text)])}
<nav aria-label="Timeline">${turns.map(timelineStop).join('')}</nav>
</header>
<main>
${turns.map((turn) => turnSection(turn, turnDiff(records, turn.changes), session.project)).join('\n')}
</main>
${limits.length > 0 ? `<footer class="soft"><h2>What tori could not see</h2>${list(limits.map(text))}</footer>` : ''}
</body>
</html>`;
}

function timelineStop(turn: TurnView): string {
  const marks = text(turn.badges.map((each) => each.text).join(', '));
  return `<a href="#turn-${turn.index}" class="${toneOf(turn)}" title="${marks}">${turn.index}</a>`;
}

function turnSection(turn: TurnView, diffs: FileDiff[], project: string): string {
  const byPath = new Map(diffs.map((diff) => [projectRelative(diff.path, project), diff]));
  const facts = [
    ...turn.checks.map((check) => `<code>${text(check.command)}</code> ${text(checkOutcome(check))}`),
    ...turn.secrets.map((mark) => text(`${claimText(mark.claim, mark.path)}: ${mark.evidence}`)),
    ...turn.blindEdits.map((mark) => text(`Edited ${mark.path}: ${mark.evidence}`)),
    ...turn.calls.flatMap((call) => (call.taint ? text(`Tainted by outside text from ${call.taint}.`) : [])),
    ...turn.notes.map(text),
  ];
  return `<section id="turn-${turn.index}" class="${toneOf(turn)}">
<h2>Turn ${turn.index} <time>${dateAndTime(turn.at)}${turn.interrupted ? ' · interrupted' : ''}</time></h2>
<blockquote>${turn.prompt.trim().split(/\r?\n/).map(text).join('\n')}</blockquote>
${list(turn.badges.map(badge))}<div class="soft">${list(facts)}</div>
${callTable(turn.calls)}
${turn.changed.map((file) => fileDetails(file, byPath.get(file.path))).join('\n')}
</section>`;
}

function callTable(calls: CallView[]): string {
  if (calls.length === 0) return '';
  const denied = calls.filter((call) => call.decision === 'deny').length;
  const rows = calls.map(
    (call) =>
      `<tr><td class="${call.decision === 'deny' ? 'bad' : ''}">${text(call.decision)}<td>${text(call.tool)}` +
      `<td><code>${text(call.summary)}</code><div class="soft">${text(call.reason)}</div><td>${text(callOutcome(call))}`,
  );
  const title = count(calls.length, 'call') + (denied > 0 ? `, ${denied} denied` : '');
  return `<details${denied > 0 ? ' open' : ''}><summary>${title}</summary><table>${rows.join('\n')}</table></details>`;
}

function fileDetails({ path, blind }: TurnView['changed'][number], diff: FileDiff | undefined): string {
  const lines = (diff?.hunks ?? []).flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
  const cut = lines.length - MOST_DIFF_LINES;
  const remarks = [
    diff ? diff.omitted && OMITTED[diff.omitted] : 'No snapshot holds a change to it.',
    diff?.mode && `Its mode went from ${diff.mode.before.toString(8)} to ${diff.mode.after.toString(8)}.`,
    cut > 0 && `${count(cut, 'more line')} not shown.`,
  ].filter(Boolean);
  const flag = blind ? ' <span class="badge warn">Edited without reading</span>' : '';
  return (
    `<details${diff && lines.length <= MOST_OPEN_LINES ? ' open' : ''}>` +
    `<summary><code>${text(path)}</code> <span class="soft">${text(diff?.change ?? 'changed')}</span>${flag}</summary>` +
    `<pre>${lines.slice(0, MOST_DIFF_LINES).map(diffLine).join('')}</pre>` +
    `${remarks.map((remark) => `<p class="soft">${remark}</p>`).join('')}</details>`
  );
}

function diffLine(line: string): string {
  const shown = line.split('\t').map(text).join('\t');
  if (line.startsWith('+')) return `<ins>${shown}</ins>`;
  return line.startsWith('-')
    ? `<del>${shown}</del>`
    : `<span${line[0] === ' ' ? '' : ' class="soft"'}>${shown}</span>`;
}

function badge({ tone, text: name, detail = '' }: Badge): string {
  return `<span class="badge ${tone}">${text(name)}</span> ${text(detail)}`;
}

function toneOf({ badges }: TurnView): string {
  return (['bad', 'warn', 'good'] as const).find((tone) => badges.some((each) => each.tone === tone)) ?? '';
}

function list(items: string[]): string {
  return items.length > 0 ? `<ul>${items.map((item) => `<li>${item}`).join('')}</ul>` : '';
}

function text(outside: string): string {
  return visible(outside).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
