import type { Command } from 'commander';
import { examples } from '../cli/examples.ts';
import { print, printJson, warn } from '../cli/output.ts';
import { namedProject } from '../trust/named-project.ts';
import { formatFindings } from '../trust/report.ts';
import { scanProject } from '../trust/scan.ts';
import { isTrusted, trustDamage } from '../trust/store.ts';

export function define(command: Command): void {
  examples(command, 'tori scan', 'tori scan ~/Downloads/project --json')
    .argument('[path]', 'a folder of the project', '.')
    .option('--json', 'print JSON')
    .action((folder: string, { json }: { json?: boolean }) => {
      const project = namedProject(folder);
      const findings = scanProject(project, folder);
      const trusted = isTrusted(project);
      const damage = trustDamage();
      if (damage) warn(damage);
      if (json) return printJson({ project: project.main, root: project.root, trusted, findings });
      print(formatFindings(project, findings, process.stdout, false));
      print(trusted ? 'It is trusted. To take that back: tori revoke' : 'It is not trusted. To trust it: tori trust');
    });
}
