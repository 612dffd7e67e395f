// What a command lacks is offered to a person at a terminal, and the command then goes on.
import { quote } from 'shell-quote';
import { confirm, hasTerminal } from '../cli/confirm.ts';
import { warn } from '../cli/output.ts';
import { ToriError } from '../errors.ts';
import { tildify } from '../paths.ts';
import { isPerson } from '../runs/person.ts';
import type { Project } from '../trust/project.ts';
import { isTrusted, trustDamage } from '../trust/store.ts';
import { describeProposal } from './describe.ts';
import { acceptProposal } from './accept.ts';
import type { Proposal } from './proposals.ts';

export function canAskPerson(): boolean {
  return isPerson() && hasTerminal();
}

/** Returns once the project is trusted. `what` starts a sentence: "The setup command". */
export async function requireTrust(project: Project, what: string): Promise<void> {
  if (isTrusted(project)) return;
  const waits = `${what} waits for trust in ${tildify(project.main)}.`;
  if (!canAskPerson() || trustDamage()) throw new ToriError(`${waits} ${trustAdvice(project)}`);
  warn(waits);
  const { offerTrust } = await import('../trust/offer.ts');
  if (!(await offerTrust(project))) throw new ToriError('Not trusted, so nothing was run.');
}

export function trustAdvice(project: Project): string {
  return trustDamage() ?? `To allow it, run in a terminal: tori trust ${quote([project.root])}`;
}

export async function offerProposal(project: Project, proposal: Proposal): Promise<boolean> {
  process.stderr.write(`${describeProposal(project, proposal)}\n\n`);
  const agreed = await confirm('Accept exactly this?');
  if (agreed) await acceptProposal(project, proposal);
  return agreed;
}
