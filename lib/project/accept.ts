import { hasTerminal } from '../cli/confirm.ts';
import { ToriError } from '../errors.ts';
import { requireRight } from '../protocol/local.ts';
import { updateStore } from '../settings/json-store.ts';
import type { Project } from '../trust/project.ts';
import { type Proposal, PROPOSAL_FILE, STORE } from './proposals.ts';

/** Records the person's yes to the proposal that they were shown, whatever the file holds by now. */
export async function acceptProposal(project: Project, shown: Proposal): Promise<void> {
  requireAccepter();
  const { sha256 } = shown;
  if (!sha256) throw new ToriError(`There is nothing in ${PROPOSAL_FILE} to accept.`);
  await updateStore(STORE, ({ projects }) => {
    projects[project.id] = { ...projects[project.id], [project.root]: { sha256, since: new Date().toISOString() } };
  });
}

export function requireAccepter(): void {
  requireRight('proposal.accept');
  if (!hasTerminal()) throw new ToriError('A proposal is accepted only at a terminal. Run this command in one.', 2);
}

/** Takes back every acceptance in the project, and says whether there was one. */
export async function forgetProposals(project: Project): Promise<boolean> {
  requireRight('proposal.accept');
  return updateStore(STORE, ({ projects }) => project.id in projects && Reflect.deleteProperty(projects, project.id));
}
