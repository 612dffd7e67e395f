// tori's own files: those that the person writes, and those that tori keeps.
import fs from 'node:fs';
import path from 'node:path';
import { count } from '../cli/output.ts';
import { auditFile } from '../gate/audit/line.ts';
import { verifyAudit } from '../gate/audit/read.ts';
import { statePath, tildify } from '../paths.ts';
import { loadPolicy, policyFile } from '../settings/policy.ts';
import { loadSettings, settingsFile } from '../settings/settings.ts';
import type { Project } from '../trust/project.ts';
import { isTrusted, trustDamage } from '../trust/store.ts';
import { type Check, fault, ok, type Result } from './check.ts';
import { probe } from './probe.ts';

const ACCESS = 'Make it readable and writable for you, and check that its disk has room.';

export function checkFiles(project: Project): Promise<Check[]> {
  return Promise.all([
    probe('policy', () => written(policyFile(), loadPolicy(project.root)), ACCESS),
    probe('settings', () => written(settingsFile(), loadSettings()), ACCESS),
    probe('trust', () => trust(project), ACCESS),
    probe('state folder', stateFolder, ACCESS),
    probe('audit log', auditLog, ACCESS),
  ]);
}

function written(file: string, { problems, damaged }: { problems: string[]; damaged?: string }): Result {
  if (damaged) return fault(damaged, 'No agent starts until you correct the file, or move it away.');
  if (problems.length > 0) return fault(problems.join('\n'), 'Correct or remove each of these entries.');
  return ok(fs.existsSync(file) ? `${tildify(file)} is valid.` : `There is no ${tildify(file)}, so the defaults hold.`);
}

function trust(project: Project): Result {
  const damage = trustDamage();
  if (damage) return fault(damage, 'Correct the file, or move it away and trust your projects again.');
  return ok(`${tildify(project.main)} is ${isTrusted(project) ? 'trusted' : 'not trusted: sessions are restricted'}.`);
}

function stateFolder(): Result {
  const folder = statePath();
  const name = tildify(folder);
  let nearest = folder;
  while (!fs.existsSync(nearest)) nearest = path.dirname(nearest);
  const trial = fs.mkdtempSync(path.join(nearest, '.tori-doctor-'));
  try {
    fs.writeFileSync(path.join(trial, 'file'), 'x');
  } finally {
    fs.rmSync(trial, { recursive: true });
  }
  if (nearest !== folder) return ok(`${name} can be made.`);
  return fs.statSync(folder).mode & 0o077
    ? fault(`Other users can look into ${name}, which holds journals and snapshots.`, `Run chmod 700 on it.`)
    : ok(`${name} is writable and private.`);
}

async function auditLog(): Promise<Result> {
  const { lines, problems } = await verifyAudit();
  const [first] = problems;
  if (!first) return ok(lines === 0 ? 'Nothing is logged yet.' : `${count(lines, 'line')}, and the chain is whole.`);
  return fault(
    `${tildify(auditFile())}, line ${first.line}: ${first.problem}.`,
    'tori audit --verify lists every break. To start a new chain, move audit.log and audit.head away together.',
  );
}
