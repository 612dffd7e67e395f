import { confirm } from '../cli/confirm.ts';
import { ToriError } from '../errors.ts';
import { requireRight } from '../protocol/local.ts';
import type { Project } from './project.ts';
import { formatFindings, nameOf } from './report.ts';
import { scanProject } from './scan.ts';
import { trustDamage, trustProject } from './store.ts';

/** Shows on stderr what the project would run, and trusts it if the person agrees or has said `yes` beforehand. */
export async function offerTrust(project: Project, { cwd = project.root, yes = false } = {}): Promise<boolean> {
  requireRight('trust.change');
  const damage = trustDamage();
  if (damage) throw new ToriError(damage);
  process.stderr.write(`${formatFindings(project, scanProject(project, cwd), process.stderr, true)}\n`);
  if (!yes && !(await confirm(`Trust ${nameOf(project)} to run its own code?`))) return false;
  await trustProject(project);
  return true;
}
