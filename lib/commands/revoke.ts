import { resolve } from 'node:path';
import type { Command } from 'commander';
import { examples } from '../cli/examples.ts';
import { print } from '../cli/output.ts';
import { ToriError } from '../errors.ts';
import { realPath, tildify } from '../paths.ts';
import { requireRight } from '../protocol/local.ts';
import { visible } from '../terminal/sanitise.ts';
import { namedProject } from '../trust/named-project.ts';
import { nameOf } from '../trust/report.ts';
import { listProjects, revokeAll, revokeProject } from '../trust/store.ts';

export function define(command: Command): void {
  examples(command, 'tori revoke', 'tori revoke ~/src/app', 'tori revoke --all')
    .argument('[path]', 'a folder of the project (default: this one)')
    .option('--all', 'revoke every project')
    .action(async (folder: string | undefined, { all }: { all?: boolean }) => {
      if (all && folder !== undefined) throw new ToriError('Give a path or --all, not both.', 2);
      requireRight('trust.change');
      if (all) return report(await revokeAll(), 'No project was trusted.');
      // A listed project can be revoked after its folder is gone.
      const main = realPath(resolve(folder ?? '.'));
      const gone = listProjects().find(({ path, standing }) => path === main && standing === 'replaced');
      const project = gone ? { id: gone.id, root: main, main } : namedProject(folder ?? '.');
      report(await revokeProject(project), `${nameOf(project)} was not trusted.`);
    });
}

function report(paths: string[], nothing: string): void {
  print(paths.map((path) => `Revoked ${visible(tildify(path))}.`).join('\n') || nothing);
}
