import type { Command } from 'commander';
import { examples } from '../cli/examples.ts';
import { print, printJson } from '../cli/output.ts';
import { formatReport } from '../doctor/format.ts';
import { painter } from '../terminal/colour.ts';

export function define(command: Command): void {
  examples(command, 'tori doctor', 'tori doctor --json')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const { examine } = await import('../doctor/examine.ts');
      const report = await examine();
      if (json) printJson(report);
      else print(formatReport(report, painter(process.stdout), process.stdout.columns || Infinity));
      process.exitCode = report.ok ? 0 : 1;
    });
}
