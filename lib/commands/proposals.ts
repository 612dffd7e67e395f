import { type Command, Option } from 'commander';
import { examples } from '../cli/examples.ts';
import { print, printJson, warn } from '../cli/output.ts';
import { ToriError } from '../errors.ts';
import { describeProposal } from '../project/describe.ts';
import { offerProposal, requireTrust, trustAdvice } from '../project/offers.ts';
import { forgetProposals, requireAccepter } from '../project/accept.ts';
import { PROPOSAL_FILE, readProposal } from '../project/proposals.ts';
import { findProject, type Project } from '../trust/project.ts';

export function define(command: Command): void {
  examples(command, 'tori proposals', 'tori proposals --accept')
    .addOption(new Option('--accept', 'show the proposal and ask; needs a person at a terminal').conflicts('json'))
    .addOption(new Option('--forget', 'take back what you accepted in this project').conflicts(['accept', 'json']))
    .option('--json', 'print JSON')
    .action(async (options: { accept?: true; forget?: true; json?: true }) => {
      const project = findProject(process.cwd());
      if (options.accept) await accept(project);
      else if (!options.forget) show(project, options.json);
      else warn((await forgetProposals(project)) ? 'Taken back.' : 'Nothing was accepted in this project.');
    });
}

function show(project: Project, json = false): void {
  const proposal = readProposal(project);
  if (proposal.standing === 'damaged') process.exitCode = 1;
  if (json) return printJson({ project: project.main, ...proposal });
  print(describeProposal(project, proposal));
  proposal.problems.forEach(warn);
  if (proposal.standing === 'untrusted') warn(trustAdvice(project));
  if (['new', 'changed'].includes(proposal.standing)) warn('None of it is used until you run: tori proposals --accept');
}

async function accept(project: Project): Promise<void> {
  requireAccepter();
  await requireTrust(project, `Reading ${PROPOSAL_FILE}`);
  const proposal = readProposal(project);
  if (!['new', 'changed'].includes(proposal.standing)) return show(project);
  proposal.problems.forEach(warn);
  if (!(await offerProposal(project, proposal))) throw new ToriError('Not accepted.');
  warn('Accepted. tori asks again when the file changes.');
}
