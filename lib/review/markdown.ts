// For a pull request. All outside text is in code spans, where a link, an image, a mention or a tag does nothing.
import { tildify } from '../paths.ts';
import { clip } from '../terminal/columns.ts';
import { visible } from '../terminal/sanitise.ts';
import { squeezed } from '../text.ts';
import type { Badge, Review, TurnView } from './view.ts';
import { callOutcome, checkOutcome, sessionFacts, SETTLED_LATER, VERDICTS, wasStopped } from './words.ts';

const SIGNS: Readonly<Record<Badge['tone'], string>> = { good: '✅', bad: '❌', warn: '⚠️' };
const MOST_LISTED = 20;

export function reviewMarkdown(review: Review): string {
  const { session, verdict, badges, assurances, turns, limits, notes } = review;
  const details = turns.flatMap(turnDetails);
  return [
    `### tori review: ${verdict ? VERDICTS[verdict].text : 'no verdict'}`,
    [`Session ${code(session.id)}`, code(session.agent), ...sessionFacts(review)].join(' · '),
    [...badges.map(badge), ...assurances].map((line) => `- ${line}`).join('\n'),
    turns.length > 0 ? ['| Turn | Prompt | Marks |', '| --: | --- | --- |', ...turns.map(turnRow)].join('\n') : '',
    folded('Files, checks and stopped calls', details),
    folded(
      'Limits and notes',
      [...limits, ...notes].map((text) => `- ${code(text, Infinity)}`),
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function turnRow({ index, prompt, badges }: TurnView): string {
  const cells = [String(index), code(squeezed(prompt), 80), badges.map(badge).join('<br>')];
  return `| ${cells.map((cell) => cell.replace(/\\*\|/g, (pipe) => `${pipe.slice(0, -1).replace(/\\/g, '\\\\')}\\|`)).join(' | ')} |`;
}

function turnDetails({ index, changed, checks, calls, notes }: TurnView): string[] {
  const files = changed.slice(0, MOST_LISTED).map((file) => code(tildify(file.path)));
  if (changed.length > MOST_LISTED) files.push(`${changed.length - MOST_LISTED} more`);
  const lines = [
    ...(files.length > 0 ? [`Changed ${files.join(', ')}`] : []),
    ...checks.slice(-MOST_LISTED).map((check) => `${code(check.command)} ${checkOutcome(check)}`),
    ...calls.flatMap((call) => {
      if (call.taint) return `${code(call.summary)} brought outside text from ${code(call.taint)}`;
      if (!wasStopped(call)) return [];
      return `${code(call.summary)} was ${callOutcome(call)}: ${code(call.reason)}`;
    }),
    ...notes.map((note) => code(note)),
  ];
  return lines.length > 0 ? [`- Turn ${index}`, ...lines.map((line) => `  - ${line}`)] : [];
}

function badge({ kind, tone, text, detail = '' }: Badge): string {
  const settled = kind === 'verdict' && detail.startsWith(SETTLED_LATER);
  const rest = settled ? detail.slice(SETTLED_LATER.length + 2) : detail;
  const name = kind === 'secret' ? code(text) : `**${text}**`;
  return [SIGNS[tone], name, settled ? `${SETTLED_LATER}.` : '', code(rest)].filter(Boolean).join(' ');
}

function folded(title: string, lines: string[]): string {
  return lines.length > 0 ? `<details>\n<summary>${title}</summary>\n\n${lines.join('\n')}\n\n</details>` : '';
}

function code(text: string, width: number = 200): string {
  const shown = clip(visible(text), width);
  const fence = '`'.repeat(1 + Math.max(0, ...Array.from(shown.matchAll(/`+/g), ([run]) => run.length)));
  const gap = fence.length > 1 ? ' ' : '';
  return shown && fence + gap + shown + gap + fence;
}
