import { count } from '../cli/output.ts';
import { type Paint, type Style } from '../terminal/colour.ts';
import { visibleLines } from '../terminal/sanitise.ts';
import type { AgentReport } from './agents.ts';
import type { Check, Standing } from './check.ts';
import type { Report } from './examine.ts';

const STYLES: Record<Standing, Style> = { ok: 'green', limit: 'yellow', fault: 'red' };
const [STATUS, NAME] = [7, 15];
const INDENT = 2 + STATUS + NAME;
const UNPROVED =
  'That an agent loads the hooks, unless said below. Each session checks it, and stops an agent whose hooks do not say hello.';

export function formatReport(report: Report, paint: Paint, columns: number): string {
  const row = (status: string, name: string, text: string): string =>
    `  ${status || ' '.repeat(STATUS)}${name.padEnd(NAME)}${fold(text, columns - INDENT)}`;
  const rows = (checks: Check[]): string[] =>
    checks.flatMap(({ name, status, detail, mend }) => [
      row(paint(STYLES[status], status.padEnd(STATUS)), name, detail),
      ...(mend ? [row('', '', `To mend: ${mend}`)] : []),
    ]);
  const declared = ({ support }: AgentReport): string[] => [
    row('', 'hooks', support.hooks),
    row('', 'who asks', support.asks),
    row('', 'own checks', support.ownChecks),
    row('', 'untrusted', support.untrusted),
    row('', 'limits', support.limits.map((limit) => `- ${limit}`).join('\n')),
  ];
  const section = (title: string, ...lines: string[]): string => [paint('bold', title), ...lines].join('\n');
  const missing = report.agents.filter(({ installed }) => !installed).map(({ title }) => title);
  return [
    section('This machine', ...rows(report.machine)),
    section("tori's files", ...rows(report.files)),
    section('The way from a hook to the gate', ...rows(report.hookPath), row('', 'not proved', UNPROVED)),
    ...report.agents
      .filter(({ installed }) => installed)
      .map((agent) => section(agent.title, ...rows(agent.checks), ...declared(agent))),
    ...(missing.length > 0 ? [`Not on PATH, outside this project: ${missing.join(', ')}.`] : []),
    report.ok ? paint('green', 'No fault found.') : paint('red', `${count(report.faults, 'fault')} found.`),
  ].join('\n\n');
}

function fold(text: string, width: number): string {
  const line = new RegExp(`\\S.{0,${Math.min(Math.max(width, 30), 10_000) - 1}}(?=\\s|$)|\\S+`, 'g');
  return (visibleLines(text).match(line) ?? []).join(`\n${' '.repeat(INDENT)}`);
}
