import fs from 'node:fs';
import path from 'node:path';
import { quote } from 'shell-quote';
import { warn } from '../cli/output.ts';
import { ToriError } from '../errors.ts';
import { realPath, tildify } from '../paths.ts';
import { loadSettings, settingsFile } from '../settings/settings.ts';
import { visible } from '../terminal/sanitise.ts';
import { findProject, type Project } from '../trust/project.ts';
import { startChild } from './child.ts';
import { forkTrace } from './fork.ts';
import { canAskPerson, offerProposal, requireTrust } from './offers.ts';
import { ownCommand, type ProjectCommand } from './own-command.ts';
import { type CommandName, PROPOSAL_FILE, readProposal } from './proposals.ts';

export interface Runnable extends ProjectCommand {
  project: Project;
}

/** The project sets no such command, and proposes none. */
export class NoCommand extends ToriError {}

/** Runs a project's command and gives its exit code. A person at a terminal is asked for whatever it lacks. */
export async function runProjectCommand(name: CommandName, folder: string, args: string[]): Promise<number> {
  const { command, cwd, project } = await runnableCommand(name, folder);
  warn(`${name}: ${visible(`${command} ${quote(args)}`.trim())}`);
  const script = args.length > 0 ? `${command} "$@"` : command;
  const env = { ...process.env, TORI_PROJECT: project.main, TORI_WORKTREE: project.root };
  // Not the person's shell: this one reads no start-up file, which could swallow or rewrite the command.
  return startChild('/bin/sh', ['-c', script, 'sh', ...args], { cwd, env, stdio: 'inherit' }).exited;
}

/** The command, once every rule lets it run. Throws what stands in its way. */
export async function runnableCommand(name: CommandName, folder: string): Promise<Runnable> {
  const project = findProject(folder);
  const { problems, damaged } = loadSettings();
  if (damaged) throw new ToriError(damaged);
  problems.forEach(warn);
  const own = ownCommand(name, project, realPath(folder));
  // Nobody is asked for trust when there could be nothing to run.
  if (!own && !fs.existsSync(path.join(project.root, PROPOSAL_FILE))) throw noCommand(name, project);
  const trace = await forkTrace(project);
  if (trace) {
    throw new ToriError(
      `The ${name} command never runs on a fork's pull request, and ${tildify(project.root)} holds one: ${trace}.\n` +
        'Read the change first. If you then want to run it, type the command yourself.',
    );
  }
  await requireTrust(own ? findProject(own.cwd) : project, `The ${name} command`);
  const { command, cwd } = own ?? (await proposedCommand(name, project));
  if (!fs.existsSync(cwd)) throw new ToriError(`The ${name} command is set for ${tildify(cwd)}, which does not exist.`);
  return { command, cwd, project };
}

async function proposedCommand(name: CommandName, project: Project): Promise<ProjectCommand> {
  const proposal = readProposal(project);
  if (proposal.standing === 'damaged') throw new ToriError(proposal.problems.join('\n'));
  proposal.problems.forEach(warn);
  const command = proposal.commands[name];
  if (!command) throw noCommand(name, project);
  if (proposal.standing === 'accepted') return { command, cwd: project.root };
  if (!canAskPerson()) {
    const why = proposal.standing === 'changed' ? 'has changed since it was accepted' : 'has not been accepted';
    throw new ToriError(
      `${PROPOSAL_FILE} proposes a ${name} command, but ${why}. A person can run "tori proposals --accept" at a terminal.`,
    );
  }
  if (!(await offerProposal(project, proposal))) throw new ToriError('Not accepted, so nothing was run.');
  return { command, cwd: project.root };
}

function noCommand(name: CommandName, project: Project): ToriError {
  const example = `{"projects": {${JSON.stringify(tildify(project.main))}: {"${name}": "…"}}}`;
  return new NoCommand(`This project has no ${name} command. Set one in ${tildify(settingsFile())}:\n  ${example}`);
}
