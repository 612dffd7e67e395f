import type { Command } from 'commander';
import { describeDraft } from '../approvals/describe.ts';
import { defaultCommand } from '../cli/default-command.ts';
import { examples } from '../cli/examples.ts';
import { hasScreen } from '../cli/has-screen.ts';
import { count, print, printJson, warn } from '../cli/output.ts';
import { answerInbox, dismiss, findItem } from '../inbox/answer.ts';
import { listInbox } from '../inbox/inbox.ts';
import type { Choice, InboxItem } from '../inbox/items.ts';
import { describeItem, inboxText } from '../inbox/text.ts';
import { requireRight } from '../protocol/local.ts';
import { isPerson } from '../runs/person.ts';
import { painter } from '../terminal/colour.ts';
import { pageWidth } from '../terminal/columns.ts';
import { visibleLines } from '../terminal/sanitise.ts';
import { personHere } from '../workers/audit.ts';
import { wakeAutopilot } from '../workers/autopilot/revive.ts';

const ID = "an item's id, or its start";
const ANSWERS: Record<Choice, string> = {
  allow: 'Allow an ask once, for every worker that waits on it, or approve a draft',
  deny: 'Deny an ask or a draft',
  send: 'Approve a draft, and have tori carry it out now',
  untaint: "Clear the taint of an item's sessions",
  dismiss: 'Take what was declined, or what finished, off the list',
};

export function define(command: Command): void {
  examples(command, 'tori inbox', 'tori inbox show 3f9c', 'tori inbox deny 3f9c --note "use the staging bucket"');
  defaultCommand(command, 'open', true)
    .option('--json', 'print JSON')
    .action(async (options: { json?: boolean }) => {
      if (options.json || !hasScreen() || !isPerson()) return list(options);
      await wakeAutopilot();
      await (await import('../../tui/open.ts')).openTui({ screen: 'inbox' });
    });
  command.command('list').description('List the inbox as text').option('--json', 'print JSON').action(list);
  command
    .command('show')
    .description('Show an item in full, and a draft with its diff')
    .argument('<id>', ID)
    .option('--json', 'print JSON')
    .action(async (id: string, { json }: { json?: boolean }) => {
      const item = findItem(id);
      if (json) printJson(inFull(item));
      else print(`${await describeItem(item)}\n\nTo answer: tori inbox ${item.choices.join('|')} ${item.id}`);
    });
  for (const choice of Object.keys(ANSWERS) as Choice[]) {
    const answer = command.command(choice).description(ANSWERS[choice]).argument('<id>', ID);
    if (choice === 'allow') answer.alias('approve');
    if (choice === 'deny') answer.option('--note <text>', 'tell the model why');
    answer.action(async (id: string, { note }: { note?: string }) => {
      requireRight('inbox.answer');
      print(visibleLines(await answerInbox(id, { choice, note }, personHere())));
    });
  }
  command
    .command('clear')
    .description('Dismiss all that was declined or has finished')
    .action(async () => {
      requireRight('inbox.answer');
      const items = listInbox().filter((item) => item.kind === 'declined' || item.kind === 'finished');
      for (const item of items) await dismiss(item, personHere());
      print(`Dismissed ${count(items.length, 'item')}.`);
    });
  command.addHelpText('after', '\nAlone, it opens a screen on a terminal and lists otherwise. It takes --json too.');
}

async function list({ json }: { json?: boolean }): Promise<void> {
  await wakeAutopilot();
  const items = listInbox();
  if (json) return printJson(items.map(inFull));
  if (items.length === 0) return warn('The inbox is empty.');
  print(inboxText(items, { paint: painter(process.stdout), width: pageWidth(process.stdout) }));
  warn('To read one in full: tori inbox show <id>');
}

function inFull(item: InboxItem): object {
  if (item.kind !== 'draft') return item;
  const { draft, text, diff } = describeDraft(item.id);
  return { ...item, action: draft.action, text, diff };
}
