import type { Command } from 'commander';
import { examples } from '../cli/examples.ts';
import { print, printJson, warn } from '../cli/output.ts';
import { parseCount } from '../cli/parse-count.ts';
import { listSessions, noSessionsIn } from '../journal/list.ts';
import { sessionsText, summariseSession } from '../review/sessions.ts';
import { painter } from '../terminal/colour.ts';
import { pageWidth } from '../terminal/columns.ts';
import { findProject } from '../trust/project.ts';

const DEFAULT_LIMIT = 20;

export function define(command: Command): void {
  examples(command, 'tori sessions', 'tori sessions --all --limit 50', "tori sessions --json | jq -r '.[0].id'")
    .option('--all', 'the sessions of every project')
    .option('-n, --limit <count>', `list only the newest (default: ${DEFAULT_LIMIT}, or all with --json)`, parseCount)
    .option('--json', 'print JSON')
    .action((options: { all?: boolean; limit?: number; json?: boolean }) => {
      const project = options.all ? undefined : findProject(process.cwd());
      const found = listSessions(project);
      const wanted = found.slice(0, options.limit ?? (options.json ? Infinity : DEFAULT_LIMIT));
      const sessions = wanted.map(summariseSession).flatMap((each) => {
        if (!('problem' in each)) return [each];
        warn(each.problem);
        return [];
      });
      if (options.json) return printJson(sessions.map(({ badges, ...session }) => session));
      if (found.length === 0) return warn(noSessionsIn(project));
      const page = { width: pageWidth(process.stdout), paint: painter(process.stdout), full: false };
      if (sessions.length > 0) print(sessionsText(sessions, !project, page));
      if (wanted.length < found.length) warn(`${found.length - wanted.length} more: add --limit ${found.length}.`);
    });
}
