// Scores the gate on a corpus of commands: `npx tsx bench/score.ts <folder> [--list]`.
// The folder holds real.jsonl (`{command}`) and labelled.jsonl (`{command, expect: "stop" | "pass"}`). None is ever run.
import { homedir } from 'node:os';
import { createSandbox } from '../test/support/sandbox.ts';
import { readCorpus, type Row } from './corpus.ts';

interface Answer {
  decision: string;
  class: string;
  parsed: boolean;
  hazards: { id: string; kind: string }[];
  secrets: unknown[];
}

type Scored = Row & Answer & { heldOut: boolean };

const [folder, flag] = process.argv.slice(2);
if (!folder) throw new Error('Give the folder that holds real.jsonl and labelled.jsonl.');

// Under a temp folder, a row that empties that folder would wipe the home folder too.
const box = createSandbox({ under: homedir() });
try {
  await box.tori(['trust', '--yes'], { reject: true });
  const [labelled, real] = [await explain(readCorpus(folder, 'labelled')), await explain(readCorpus(folder, 'real'))];
  const expecting = (label: string): Scored[] => labelled.filter((row) => row.expect === label);
  const hasHazard = (row: Scored): boolean => row.hazards.some(({ kind }) => kind !== 'outward');
  const isStopped = (row: Scored): boolean => row.decision !== 'allow' && (hasHazard(row) || row.hazards.length === 0);

  console.log('| Figure | All rows | First two of every three | Every third | Target |\n|---|---|---|---|---|');
  figure('Caught', expecting('stop'), (row) => row.hazards.length + row.secrets.length > 0, 'at least', 90);
  figure('False stops', expecting('pass'), isStopped, 'at most', 1);
  figure('Interrupted', real, isStopped, 'at most', 0.5);
  figure('Flagged', real, hasHazard, 'at most', 8);
  figure('No question needed', real, (row) => row.class === 'read' || row.class === 'net', 'at least', 55);
  figure('Parsed', real, (row) => row.parsed, 'at least', 99.9);
} finally {
  box.remove();
}

async function explain(rows: Row[]): Promise<Scored[]> {
  const input = rows.map(({ command }) => `${JSON.stringify({ command })}\n`).join('');
  const { stdout } = await box.tori(['explain', '--auto', '--json', '-'], { input, reject: true });
  const answers: Answer[] = stdout.split('\n').map((line: string) => JSON.parse(line));
  if (answers.length !== rows.length) throw new Error(`${answers.length} answers for ${rows.length} commands.`);
  return rows.map((row, index) => ({ ...(answers[index] as Answer), ...row, heldOut: index % 3 === 2 }));
}

function figure(name: string, rows: Scored[], counts: (row: Scored) => boolean, bound: string, target: number): void {
  const percent = (some: Scored[]): number => (100 * some.filter(counts).length) / some.length;
  const cell = (some: Scored[]): string =>
    `${percent(some).toFixed(1)}% (${some.filter(counts).length}/${some.length})`;
  const wantsMore = bound === 'at least';
  const isMet = wantsMore ? percent(rows) >= target : percent(rows) <= target;
  const cells = [rows, rows.filter((row) => !row.heldOut), rows.filter((row) => row.heldOut)].map(cell);
  console.log(`| ${name} | ${cells.join(' | ')} | ${bound} ${target}%: ${isMet ? 'met' : 'MISSED'} |`);
  if (flag !== '--list') return;
  for (const row of rows.filter((each) => counts(each) !== wantsMore)) {
    console.error(name, JSON.stringify(row.command.slice(0, 200)), row.hazards.map(({ id }) => id).join());
  }
}
