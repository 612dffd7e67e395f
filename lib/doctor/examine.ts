import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { messageOf, ToriError } from '../errors.ts';
import { searchPath } from '../lsp/locate.ts';
import { realPath } from '../paths.ts';
import { findProject } from '../trust/project.ts';
import { type AgentReport, checkAgents } from './agents.ts';
import { checkHookPath } from './canary.ts';
import type { Check } from './check.ts';
import { checkFiles } from './files.ts';
import { checkMachine } from './machine.ts';

export interface Report {
  ok: boolean;
  faults: number;
  machine: Check[];
  files: Check[];
  hookPath: Check[];
  agents: AgentReport[];
}

export async function examine(): Promise<Report> {
  const project = findProject(process.cwd());
  const folder = makeFolder();
  // Trusted or not, the project's own programs are left alone.
  const bench = { folder, env: { ...process.env, PATH: searchPath([project]).join(':') } };
  try {
    const [machine, files, hookPath, agents] = await Promise.all([
      checkMachine(bench),
      checkFiles(project),
      checkHookPath(bench),
      checkAgents(project, bench),
    ]);
    const checks = [machine, files, hookPath, ...agents.map((agent) => agent.checks)].flat();
    const faults = checks.filter(({ status }) => status === 'fault').length;
    return { ok: faults === 0, faults, machine, files, hookPath, agents };
  } finally {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function makeFolder(): string {
  try {
    return realPath(fs.mkdtempSync(path.join(tmpdir(), 'tori-doctor-')));
  } catch (error) {
    throw new ToriError(`Cannot write in ${tmpdir()} (${messageOf(error)}). Point TMPDIR at a folder of yours.`);
  }
}
