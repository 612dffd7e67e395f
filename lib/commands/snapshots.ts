import type { Command } from 'commander';
import { examples } from '../cli/examples.ts';
import { print, printJson, warn } from '../cli/output.ts';
import { parseCount } from '../cli/parse-count.ts';
import { noSnapshotsOf } from '../snapshots/find.ts';
import { listSnapshots, rowsOf, rowsText, storeText } from '../snapshots/list.ts';
import { painter } from '../terminal/colour.ts';
import { pageWidth } from '../terminal/columns.ts';

const DEFAULT_LIMIT = 20;

export function define(command: Command): void {
  examples(command, 'tori snapshots', "tori snapshots --json | jq -r '.[0].id'")
    .option('-n, --limit <count>', `list only the newest (default: ${DEFAULT_LIMIT}, or all with --json)`, parseCount)
    .option('--json', 'print JSON')
    .action(({ limit, json }: { limit?: number; json?: boolean }) => {
      const found = listSnapshots(process.cwd());
      const rows = rowsOf(found.slice(0, limit ?? (json ? Infinity : DEFAULT_LIMIT)));
      if (json) return printJson(rows);
      if (!found[0]) return warn(noSnapshotsOf(process.cwd()));
      print(
        [...rowsText(rows, painter(process.stdout), pageWidth(process.stdout)), '', ...storeText(found[0])].join('\n'),
      );
      if (rows.length < found.length) warn(`${found.length - rows.length} more: add --limit ${found.length}.`);
    });
}
