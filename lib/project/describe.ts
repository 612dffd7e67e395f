import { tildify } from '../paths.ts';
import { visible } from '../terminal/sanitise.ts';
import type { Project } from '../trust/project.ts';
import { ownCheckList } from './check-list.ts';
import { ownCommand } from './own-command.ts';
import { COMMAND_NAMES, type Proposal, PROPOSAL_FILE } from './proposals.ts';

const STANDINGS: Record<Proposal['standing'], string> = {
  untrusted: 'is not read until the project is trusted.',
  none: 'proposes nothing.',
  damaged: 'cannot be used.',
  new: 'proposes, not yet accepted:',
  changed: 'has changed since you accepted it, and now proposes:',
  accepted: 'proposes, and you accepted:',
};

/** Everything that accepting would put in force, safe to print. */
export function describeProposal(project: Project, { standing, commands, checks = [] }: Proposal): string {
  const row = (label: string, text: string, beaten: unknown): string =>
    `  ${label.padEnd(10)}${plainly(text)}${beaten ? '   (unused: your own setting wins)' : ''}`;
  const ownChecks = ownCheckList(project, project.root);
  return [
    `${visible(tildify(project.root))}/${PROPOSAL_FILE} ${STANDINGS[standing]}`,
    ...COMMAND_NAMES.flatMap((name) =>
      commands[name] ? row(name, commands[name], ownCommand(name, project, project.root)) : [],
    ),
    ...checks.map((check) => row('check', check, ownChecks)),
  ].join('\n');
}

/** A long run of blanks could push the start of a command off the screen. */
function plainly(text: string): string {
  return visible(text).replace(/\s{9,}/g, (blanks) => ` [${blanks.length} spaces] `);
}
