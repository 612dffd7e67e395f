// One line of the audit log:
//   TIME DECISION SESSION AGENT TOOL CLASS clean|tainted "SUMMARY" "REASON" vVERSION:HASH
// The hash covers the line and the hash of the line before it.
import { toJson } from '../../cli/output.ts';
import { sha256 } from '../../hash.ts';
import { statePath } from '../../paths.ts';
import { shorten } from '../../text.ts';

const AUDIT_VERSION = 1;
const LONGEST_TEXT = 4000;

export interface AuditEntry {
  decision: 'allow' | 'ask' | 'deny';
  session: string;
  agent: string;
  tool: string;
  class: string;
  tainted: boolean;
  summary: string;
  reason: string;
}

export const auditFile = (): string => statePath('audit.log');

/** The line without its hash. */
export function formatEntry(entry: AuditEntry, time: Date): string {
  const words = [entry.session, entry.agent, entry.tool, entry.class].map(
    (word) => word.replace(/[^\w.:@/-]/g, '_').slice(0, 200) || '-',
  );
  const texts = [entry.summary, entry.reason].map((text) => toJson(shorten(text, LONGEST_TEXT)));
  return [time.toISOString(), entry.decision.padEnd(5), ...words, entry.tainted ? 'tainted' : 'clean', ...texts].join(
    ' ',
  );
}

export function chain(previous: string, body: string): string {
  return `v${AUDIT_VERSION}:${sha256(`${previous}\n${body}`).slice(0, 16)}`;
}

export function splitLine(line: string): { body: string; hash: string } {
  const space = line.lastIndexOf(' ');
  return { body: line.slice(0, space), hash: line.slice(space + 1) };
}

const LINE =
  /^(\S+) (allow|ask|deny) +(\S+) (\S+) (\S+) (\S+) (clean|tainted) ("(?:[^"\\]|\\.)*") ("(?:[^"\\]|\\.)*") (\S+)$/;

export function parseLine(line: string): (AuditEntry & { time: string; hash: string }) | undefined {
  const [
    ,
    time = '',
    decision,
    session = '',
    agent = '',
    tool = '',
    callClass = '',
    taint,
    summary = '',
    reason = '',
    hash = '',
  ] = LINE.exec(line) ?? [];
  try {
    const texts = { summary: JSON.parse(summary), reason: JSON.parse(reason) };
    return {
      time,
      decision: decision as AuditEntry['decision'],
      session,
      agent,
      tool,
      class: callClass,
      tainted: taint === 'tainted',
      ...texts,
      hash,
    };
  } catch {
    return undefined;
  }
}

/** The entry which says that the lines up to the one with this hash are pruned. No session has this id. */
export function cutEntry(hash: string, reason: string): AuditEntry {
  return {
    decision: 'allow',
    session: '-',
    agent: 'tori',
    tool: 'prune',
    class: 'write',
    tainted: false,
    summary: hash,
    reason,
  };
}

/** The hash that a line made by `cutEntry` names. */
export function cutAt(line: string): string | undefined {
  return /^\S+ allow - tori prune /.test(line) ? parseLine(line)?.summary : undefined;
}
