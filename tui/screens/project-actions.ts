// What a person can do to a project. Each is refused inside a session, before anything is asked.
import { count } from '../../lib/cli/output.ts';
import { ToriError } from '../../lib/errors.ts';
import { tildify } from '../../lib/paths.ts';
import { describeProposal } from '../../lib/project/describe.ts';
import { acceptProposal, forgetProposals, requireAccepter } from '../../lib/project/accept.ts';
import * as projects from '../../lib/review/projects.ts';
import type { ProjectDetails, ProjectRow } from '../../lib/review/projects.ts';
import { some } from '../../lib/review/words.ts';
import { requireRight } from '../../lib/protocol/local.ts';
import type { Project } from '../../lib/trust/project.ts';
import { formatFindings } from '../../lib/trust/report.ts';
import { revokeAll, revokeProject, trustDamage, trustProject } from '../../lib/trust/store.ts';
import type { App } from '../app.ts';
import type { Actions } from '../keys.ts';
import { type Line, readPainted } from '../line.ts';
import { ask, edit, folded } from '../sheets.ts';

export function projectActions(app: App, row: ProjectRow, details: ProjectDetails, rows: ProjectRow[]): Actions {
  const { project, gone, proposal, checks, checksFrom } = details;
  const name = tildify(row.path);
  const granted = rows.filter(({ standing }) => standing === 'trusted' || standing === 'replaced');
  const done = (message: string): void => {
    app.refresh();
    app.say(message);
  };
  const revoked = (paths: string[]): void => done(`Revoked ${some(paths.map(tildify)) || 'nothing'}.`);
  const when = (condition: boolean, run: () => unknown): (() => unknown) | undefined => (condition ? run : undefined);

  return {
    trust: when(!gone && row.standing !== 'trusted', async () => {
      const findings = await scan(app, project);
      ask(app, `Trust ${name} to run its own code?`, folded(findings), async () => {
        await trustProject(project);
        done(`Trusted ${name}.`);
      });
    }),
    revoke: when(granted.includes(row), async () => {
      requireRight('trust.change');
      revoked(await revokeProject(project));
    }),
    revokeAll: when(granted.length > 0, () => {
      requireRight('trust.change');
      const lines = granted.map(({ path }): Line => [[tildify(path)]]);
      ask(app, `Revoke ${count(granted.length, 'project')}?`, folded(lines), async () => revoked(await revokeAll()));
    }),
    accept: when(proposal.standing === 'new' || proposal.standing === 'changed', () => {
      requireAccepter();
      const lines = readPainted([describeProposal(project, proposal), ...proposal.problems].join('\n'));
      ask(app, 'Accept this proposal?', folded(lines), async () => {
        await acceptProposal(project, proposal);
        done('Accepted. tori asks again when the file changes.');
      });
    }),
    forget: when(proposal.standing === 'accepted' || proposal.standing === 'changed', async () => {
      await forgetProposals(project);
      done('Taken back.');
    }),
    editChecks: when(!gone, () => {
      projects.requireCheckEditor();
      const lead: Line[] = [[['One command a line. This list replaces the defaults.', 'dim']]];
      const finish = async (text: string): Promise<void> => {
        await projects.saveChecks(project, text);
        done(`Saved the checks of ${name}.`);
      };
      const [text, rows] = [`${checks.join('\n')}\n`, checks.length + 4];
      edit(app, { title: `Checks of ${name}`, lead, text, rows, action: 'save', finish });
    }),
    resetChecks: when(checksFrom !== 'default', () => {
      projects.requireCheckEditor();
      const lines = checks.map((check): Line => [[check]]);
      ask(app, 'Replace these checks with the defaults?', folded(lines), async () => {
        await projects.resetChecks(project);
        done(`${name} has the default checks.`);
      });
    }),
  };
}

async function scan(app: App, project: Project): Promise<Line[]> {
  requireRight('trust.change');
  const damage = trustDamage();
  if (damage) throw new ToriError(damage);
  const findings = await app.work('Looking for what it would run', async () =>
    (await import('../../lib/trust/scan.ts')).scanProject(project, project.root),
  );
  return readPainted(formatFindings(project, findings, process.stdout, false));
}
