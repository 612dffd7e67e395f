import type { Command } from 'commander';
import { examples } from '../cli/examples.ts';
import { count, print, printJson, warn } from '../cli/output.ts';
import { messageOf, ToriError } from '../errors.ts';
import { TranscriptFinder, type Transcript, transcriptPlaces } from '../import/find.ts';
import { type Imported, importTranscript, skippedText } from '../import/import.ts';
import { tildify } from '../paths.ts';
import { sessionsText, type SessionSummary, summariseSession } from '../review/sessions.ts';
import { painter } from '../terminal/colour.ts';
import { pageWidth } from '../terminal/columns.ts';
import { findProject } from '../trust/project.ts';

const MOST_LISTED = 20;
const STATUSES: Readonly<Record<Imported['status'], string>> = {
  new: 'new',
  updated: 'updated',
  unchanged: 'imported before',
  wrapped: 'already recorded by tori',
};

export function define(command: Command): void {
  examples(command, 'tori import', 'tori import conversation.jsonl', 'tori import --json transcripts/')
    .argument('[transcript...]', "transcripts, or folders of them (default: find this project's)")
    .option('--json', 'print the sessions as JSON')
    .action(async (given: string[], options: { json?: boolean }) => {
      const finder = new TranscriptFinder();
      const project = findProject(process.cwd());
      const transcripts = given.length > 0 ? given.flatMap((file) => named(finder, file)) : finder.of(project);
      const imported = await importAll(transcripts, finder);
      const sessions = imported.flatMap(({ session, status, skipped }) => {
        const summary = summariseSession(session);
        return 'problem' in summary ? [] : { ...summary, status, skipped };
      });

      if (options.json) printJson(sessions.map(({ badges, ...session }) => session));
      else if (sessions.length > 0) list(sessions, project.root);
      if (imported.length > 0) warn(closingWords(imported));
      else if (process.exitCode) return;
      else if (given.length === 0)
        warn(`Found no conversation in ${tildify(project.root)} under ${transcriptPlaces()}.`);
      else throw new ToriError('Nothing to import: there is no prompt or tool call in it.');
    });
}

/** One bad file does not stop the others. */
function fail(message: string): [] {
  warn(message);
  process.exitCode = 1;
  return [];
}

function named(finder: TranscriptFinder, file: string): Transcript[] {
  try {
    return finder.at(file);
  } catch (error) {
    return fail(messageOf(error));
  }
}

async function importAll(transcripts: Transcript[], finder: TranscriptFinder): Promise<Imported[]> {
  const progress = (text: string): unknown => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);
  const imported = new Map<string, Imported>();
  for (const [index, transcript] of transcripts.entries()) {
    progress(`Importing ${index + 1} of ${transcripts.length}…`);
    try {
      const made = await importTranscript(transcript, finder.subagentsOf(transcript)).finally(() => progress(''));
      if (made && !imported.has(made.session.id)) imported.set(made.session.id, made);
    } catch (error) {
      fail(`Cannot import ${tildify(transcript.file)}: ${messageOf(error)}`);
    }
  }
  return [...imported.values()];
}

function list(sessions: SessionSummary[], root: string): void {
  const newest = sessions.toSorted((a, b) => b.updated - a.updated).slice(0, MOST_LISTED);
  const page = { width: pageWidth(process.stdout), paint: painter(process.stdout), full: false };
  print(
    sessionsText(
      newest,
      newest.some(({ project }) => project !== root),
      page,
    ),
  );
}

function closingWords(imported: Imported[]): string {
  const amounts = Object.entries(STATUSES).flatMap(([status, words]) => {
    const amount = imported.filter((each) => each.status === status).length;
    return amount > 0 ? `${amount} ${words}` : [];
  });
  const skipped = imported.reduce((sum, each) => sum + each.skipped, 0);
  const id = imported.length === 1 ? imported[0]?.session.id : '<id>';
  const totals = `${count(imported.length, 'session')}: ${amounts.join(', ')}. Open with \`tori review ${id}\`.`;
  return skipped > 0 ? `${totals}\n${skippedText(skipped)}` : totals;
}
