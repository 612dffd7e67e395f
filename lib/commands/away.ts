import type { Command } from 'commander';
import { awayCoverage } from '../box/coverage.ts';
import { examples } from '../cli/examples.ts';
import { count, print, printJson } from '../cli/output.ts';
import { tildify } from '../paths.ts';
import { requireRight } from '../protocol/local.ts';
import { listRuns } from '../runs/folders.ts';
import { visible } from '../terminal/sanitise.ts';
import { auditSwitch, personHere } from '../workers/audit.ts';
import { setAway } from '../workers/away.ts';

export function define(command: Command): void {
  examples(command, 'tori away')
    .option('--json', 'print the running sessions, and what each lacks')
    .action(async ({ json }: { json?: boolean }) => {
      requireRight('away.switch');
      setAway(true);
      await auditSwitch('away', 'tori away', personHere());
      const sessions = listRuns().map((run) => {
        const { session = null, agent, project } = run;
        return { session, agent, project, gaps: awayCoverage(run) };
      });
      if (json) return printJson({ away: true, sessions });
      const which =
        sessions.length > 0 ? `${count(sessions.length, 'running session')} and any new one` : 'any new session';
      print(`You are away. Until tori back, whatever would ask is declined in ${which}.`);
      const partly = sessions.filter(({ gaps }) => gaps.length > 0);
      if (partly.length > 0) print('\nCovered only in part, until you restart them:');
      for (const { session, agent, project, gaps } of partly)
        print(visible(`  ${session ?? '(no turn yet)'}  ${agent} in ${tildify(project)}: ${gaps.join(', and ')}.`));
    });
}
