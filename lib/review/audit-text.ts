import { parseLine } from '../gate/audit/line.ts';
import { clip, widthOf, wrap } from '../terminal/columns.ts';
import { visible } from '../terminal/sanitise.ts';
import type { Page } from './text.ts';
import { callText, dateAndTime, DECISION_STYLES } from './words.ts';

/** A line of the audit log for a person. An allowed call gets one row, and any other is given whole, with its reason. */
export function auditText(line: string, { paint, width }: Omit<Page, 'full'>): string {
  const entry = parseLine(line);
  if (!entry) return visible(line);
  const { decision, reason } = entry;
  const when = `${dateAndTime(Date.parse(entry.time))}  ${visible(entry.session)}  `;
  const lead = paint('dim', when) + paint(DECISION_STYLES[decision], decision.padEnd(7));
  const call = visible(callText(entry));
  const room = Math.max(20, width - widthOf(when) - 7);
  if (decision === 'allow') return lead + clip(call, room);
  const rows = [...wrap(call, room), ...wrap(visible(reason), room).map((row) => paint('dim', row))];
  return lead + rows.join(`\n${' '.repeat(widthOf(when) + 7)}`);
}
