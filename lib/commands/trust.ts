import type { Command } from 'commander';
import { examples } from '../cli/examples.ts';
import { print, printJson } from '../cli/output.ts';
import { ToriError } from '../errors.ts';
import { tildify } from '../paths.ts';
import { visible } from '../terminal/sanitise.ts';
import { coversFoldersBelow } from '../trust/identity.ts';
import { namedProject } from '../trust/named-project.ts';
import { nameOf } from '../trust/report.ts';
import { isTrusted, listProjects, trustDamage } from '../trust/store.ts';

interface Options {
  yes?: boolean;
  list?: boolean;
  all?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  examples(command, 'tori trust', 'tori trust ~/src/app --yes', 'tori trust --list app')
    .argument('[path]', 'a folder of the project (default: this one); with --list, text to search for')
    .option('-y, --yes', 'trust it without asking')
    .option('--list', 'list the trusted projects')
    .option('--all', 'with --list: also those that were revoked, replaced or only seen')
    .option('--json', 'with --list: print JSON')
    .action(async (argument: string | undefined, options: Options) => {
      if (options.list) return list(argument ?? '', options);
      if (options.all || options.json) throw new ToriError('--all and --json go with --list.', 2);
      await trust(argument ?? '.', options);
    });
}

async function trust(folder: string, { yes }: Options): Promise<void> {
  const project = namedProject(folder);
  const already = isTrusted(project);
  const { offerTrust } = await import('../trust/offer.ts');
  if (!(await offerTrust(project, { cwd: folder, yes }))) {
    throw new ToriError(`Nothing has changed: ${nameOf(project)} is ${already ? 'still' : 'not'} trusted.`);
  }
  const below = coversFoldersBelow(project.root) ? 'the folders in it that are not repositories' : undefined;
  const reach = project.gitDir ? project.id === project.commonDir && 'all its worktrees' : below;
  print(`Trusted ${nameOf(project)}${reach ? `, with ${reach}` : ''}.`);
}

function list(search: string, { all, json }: Options): void {
  const damage = trustDamage();
  if (damage) throw new ToriError(damage);
  const projects = listProjects().filter(
    ({ path, standing }) =>
      (all || standing === 'trusted') && `${path}\n${tildify(path)}`.toLowerCase().includes(search.toLowerCase()),
  );
  if (json) return printJson(projects);
  for (const { path, standing, since } of projects)
    print(`${standing.padEnd(8)}  ${visible(since.slice(0, 10))}  ${visible(path)}`);
  if (projects.length === 0)
    process.stderr.write(`No ${all ? '' : 'trusted '}project${search ? ' matches' : 's yet'}.\n`);
}
