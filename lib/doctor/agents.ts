// Each agent that tori has an adapter for: whether it is here, and whether tori could put its hooks in.
import fs from 'node:fs';
import path from 'node:path';
import type { Adapter, Host, Launch, Support } from '../agents/adapter.ts';
import { ADAPTERS } from '../agents/index.ts';
import { messageOf, ToriError } from '../errors.ts';
import { tildify } from '../paths.ts';
import { requireAllowedAgent } from '../project/agents.ts';
import { relayCommand } from '../session/relay.ts';
import type { Project } from '../trust/project.ts';
import { openFolder } from '../trust/reader.ts';
import { isTrusted } from '../trust/store.ts';
import { type Bench, type Check, fault, limit, ok, type Result } from './check.ts';
import { findProgram, isOlder, probe, run, versionIn } from './probe.ts';

export interface AgentReport {
  name: string;
  title: string;
  installed: boolean;
  program?: string;
  version?: string;
  support: Support;
  checks: Check[];
}

export function checkAgents(project: Project, bench: Bench): Promise<AgentReport[]> {
  return Promise.all(ADAPTERS.map((adapter) => checkAgent(adapter, project, bench)));
}

async function checkAgent(adapter: Adapter, project: Project, bench: Bench): Promise<AgentReport> {
  const { name, title, support } = adapter;
  const again = `Install ${title} again.`;
  let program: string | undefined;
  try {
    program = adapter.programs.map((each) => findProgram(each, bench)).find(Boolean);
  } catch (error) {
    return { name, title, installed: true, support, checks: [{ name: 'program', ...fault(messageOf(error), again) }] };
  }
  if (!program) return { name, title, installed: false, support, checks: [] };

  const { stdout, said } = await run([program, '--version'], bench);
  const version = versionIn(stdout);
  const found = version
    ? compare(`${version}, at ${tildify(program)}`, version, adapter)
    : fault(`${tildify(program)} --version gave no version. ${said}`.trim(), again);
  const prepared: { launch?: Launch } = {};
  const settings = await probe('settings', () => prepare(adapter, program, project, bench, prepared));
  const checks = [{ name: 'program', ...found }, settings];
  const ask = version ? prepared.launch?.wouldLoadHooks : undefined;
  if (ask) checks.push(loading(await ask(bench.folder).catch(() => undefined), tildify(program), title));
  return { name, title, installed: true, program, version, support, checks };
}

function loading(loads: boolean | undefined, program: string, title: string): Check {
  const name = 'hooks load';
  if (loads) return { name, ...ok(`Started as tori wrap starts it, ${title} lists tori's hooks.`) };
  if (loads === undefined) return { name, ...limit(`${title} did not say whether it loads tori's hooks.`) };
  const mend = `If ${program} is a script, have it pass on every argument and variable. Otherwise look for a managed policy, or update tori.`;
  return { name, ...fault(`Started as tori wrap starts it, ${title} leaves tori's hooks out.`, mend) };
}

function compare(found: string, version: string, { title, support: { tested } }: Adapter): Result {
  if (version === tested) return ok(`${found}: the version that tori is tested with.`);
  return isOlder(version, tested)
    ? limit(`${found}: older than the tested ${tested}, so it may lack hooks that tori uses.`, `Update ${title}.`)
    : ok(`${found}: newer than the tested ${tested}. It runs if its hooks say hello.`);
}

/** Lets the adapter prepare a run here, which is when it refuses what would drop its hooks. The agent is not started. */
async function prepare(
  adapter: Adapter,
  program: string,
  project: Project,
  bench: Bench,
  prepared: { launch?: Launch },
): Promise<Result> {
  const cwd = process.cwd();
  const runFolder = fs.mkdtempSync(path.join(bench.folder, 'run-'));
  const relayFile = path.join(runFolder, 'relay');
  const unused = (): never => {
    throw new Error('no agent is running');
  };
  const host: Host = {
    program: [program],
    args: [],
    env: bench.env,
    cwd,
    project: project.root,
    trusted: isTrusted(project),
    attended: true,
    folder: openFolder(project.root, cwd),
    runFolder,
    relayFile,
    relay: (hook) => relayCommand(relayFile, hook),
    allows: () => true,
    mayChange: () => true,
    send: unused,
    stop: unused,
    unhooked: {
      begin: unused,
      settled: unused,
      objects: unused,
      accessed: unused,
      printed: unused,
      sortOut: unused,
      note: unused,
      repeatsOf: unused,
      openGround: unused,
    },
  };
  try {
    adapter.requireManagedHooks?.();
    prepared.launch = await adapter.launch(host);
    requireAllowedAgent(project, adapter.name, adapter.account(bench.env));
    return ok('No setting or variable was found that drops the hooks.');
  } catch (error) {
    if (!(error instanceof ToriError)) throw error;
    // Exit code 2 is a run that could not be gated. The rest are refusals that the person asked for.
    if (error.exitCode !== 2) return limit(`It would not start in this folder. ${error.message}`);
    const [, detail = error.message, mend] = /^(.*\.) ([A-Z].*)$/s.exec(error.message) ?? [];
    return fault(detail, mend);
  }
}
