// Every subcommand, each loaded on demand.
import { loadCommand } from '../lib/cli/load.ts';
import { main } from '../lib/cli/main.ts';

void main(process.argv.slice(2), loadCommand, async () =>
  (await import('../tui/open.ts')).openTui({ screen: 'sessions' }),
);
