import { askLine, hasTerminal } from '../cli/confirm.ts';
import { count, warn } from '../cli/output.ts';
import { ToriError } from '../errors.ts';
import { isPerson } from '../runs/person.ts';
import type { Admission } from './admit.ts';
import { formatFindings, nameOf } from './report.ts';
import { scanProject } from './scan.ts';
import { noteProject, trustDamage, trustProject } from './store.ts';

/** The walk's share of a start. The restrictions do not depend on what it finds. */
const PATIENCE_MS = 65;

export async function admitUntrusted({ project, cwd, attended }: Admission): Promise<boolean> {
  const findings = scanProject(project, cwd, PATIENCE_MS);
  const damage = trustDamage();
  if (damage) warn(`No project is trusted until this is mended: ${damage}`);
  // The list of projects can wait, so the start does not.
  else noteProject(project).catch(() => {});

  // With nothing found there is nothing to decide yet: the first command that needs trust offers it.
  if (findings.length === 0 || damage || !attended || !hasTerminal() || !isPerson()) {
    const held = findings.length > 0 ? ` tori scan lists ${count(findings.length, 'thing')} that it would run.` : '';
    warn(`${nameOf(project)} is not trusted, so this session is restricted.${held} To lift that: tori trust`);
    return false;
  }
  process.stderr.write(`${formatFindings(project, findings, process.stderr, true)}\n`);
  process.stderr.write(
    'It is not trusted. Restricted, its settings are ignored and its own code (tests, builds) waits for trust.\n',
  );
  for (;;) {
    const answer = await askLine('[t]rust, [c]ontinue restricted or [q]uit? [c] ');
    if (answer === undefined || /^q(uit)?$/.test(answer)) throw new ToriError('The agent was not started.');
    if (/^(c(ontinue)?( restricted)?|r(estricted)?)?$/.test(answer)) return false;
    if (/^t(rust)?$/.test(answer)) break;
  }
  await trustProject(project);
  return true;
}
