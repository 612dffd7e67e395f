import { type Command, Option } from 'commander';
import { examples } from '../cli/examples.ts';
import { hasScreen } from '../cli/has-screen.ts';
import { print, printJson, warn } from '../cli/output.ts';
import { ToriError } from '../errors.ts';
import { findSession, listSessions, noSessionsIn } from '../journal/list.ts';
import { readJournal } from '../journal/read.ts';
import type { JournalRecord } from '../journal/records.ts';
import { reviewJson } from '../review/json.ts';
import { buildReview } from '../review/model.ts';
import type { Review } from '../review/view.ts';
import { VERDICTS } from '../review/words.ts';
import { loadSettings } from '../settings/settings.ts';
import { painter } from '../terminal/colour.ts';
import { findProject, type Project } from '../trust/project.ts';

interface Options {
  json?: boolean;
  format?: 'text' | 'markdown' | 'html';
  full?: boolean;
  check?: boolean;
}

export function define(command: Command): void {
  examples(
    command,
    'tori review',
    'tori review 3fa9 --full',
    'tori review --format markdown | gh pr comment --body-file -',
    'tori review --format html > review.html',
    'tori review --check',
  )
    .argument('[session]', "a session's id, or its start (default: this project's latest)")
    .addOption(new Option('--json', 'print JSON').conflicts('format'))
    .addOption(
      new Option('--format <format>', 'print a report, even on a terminal').choices(['text', 'markdown', 'html']),
    )
    .option('--full', 'in text, list every call with its reason, and the evidence for every mark')
    .option('--check', 'exit 1 when the session is failed or unverified')
    .action(async (id: string | undefined, options: Options) => {
      const project = findProject(process.cwd());
      if (Object.keys(options).length === 0 && hasScreen()) return browse(id, project);
      const records = readJournal(findSession(id, project));
      const settings = loadSettings();
      for (const problem of new Set([...settings.problems, settings.damaged])) if (problem) warn(problem);
      // Switching the badge off must not make a CI job pass.
      const verification = { ...settings.verification, enabled: settings.verification.enabled || !!options.check };
      const review = buildReview(records, { ...settings, verification });
      await report(review, records, options);
      if (options.check) requireVerified(review);
    });
}

/** A project without a session gets the list of all the others, which says how to make one. */
async function browse(id: string | undefined, project: Project): Promise<void> {
  const session = id === undefined ? listSessions(project)[0] : findSession(id, project);
  const { openTui } = await import('../../tui/open.ts');
  await openTui(session ? { screen: 'review', session } : { screen: 'sessions', notice: noSessionsIn(project) });
}

async function report(
  review: Review,
  records: JournalRecord[],
  { json, format, full = false }: Options,
): Promise<void> {
  if (json) return printJson(reviewJson(review));
  if (format === 'markdown') return print((await import('../review/markdown.ts')).reviewMarkdown(review));
  if (format === 'html') return print((await import('../review/html.ts')).reviewHtml(review, records));
  const [{ reviewText }, { pageWidth }] = await Promise.all([
    import('../review/text.ts'),
    import('../terminal/columns.ts'),
  ]);
  print(reviewText(review, { width: pageWidth(process.stdout), paint: painter(process.stdout), full }));
}

function requireVerified({ verdict, badges: [badge] }: Review): void {
  if (verdict === 'failed' || verdict === 'unverified')
    throw new ToriError(`${VERDICTS[verdict].text}: ${badge?.detail}.`);
}
