import type { Command } from 'commander';
import { examples } from '../cli/examples.ts';
import { print, printJson } from '../cli/output.ts';
import { listInbox } from '../inbox/inbox.ts';
import { inboxText } from '../inbox/text.ts';
import { requireRight } from '../protocol/local.ts';
import { painter } from '../terminal/colour.ts';
import { pageWidth } from '../terminal/columns.ts';
import { auditSwitch, personHere } from '../workers/audit.ts';
import { wakeAutopilot } from '../workers/autopilot/revive.ts';
import { awaySince, setAway } from '../workers/away.ts';

export function define(command: Command): void {
  examples(command, 'tori back')
    .option('--json', 'print what happened meanwhile as JSON')
    .action(async ({ json }: { json?: boolean }) => {
      requireRight('away.switch');
      const since = awaySince();
      if (since !== undefined) await auditSwitch('away', 'tori back', personHere());
      setAway(false);
      await wakeAutopilot();
      const items = listInbox().filter(({ kind, at }) => kind === 'ask' || kind === 'draft' || at >= (since ?? 0));
      if (json) return printJson({ away: false, since: since ?? null, items });
      print(since === undefined ? 'You were not away.' : 'You are back, and sessions on a terminal ask again.');
      if (items.length === 0) return print('Nothing was declined, and nothing finished.');
      const page = { paint: painter(process.stdout), width: pageWidth(process.stdout) };
      print(`\n${inboxText(items, page)}\n\nTo read and answer them: tori inbox`);
    });
}
