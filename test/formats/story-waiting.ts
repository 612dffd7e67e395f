// Leaves what is on disk only while work waits for a person, and calls `keep` at that moment. HOME must be the sandbox's.
import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { listDrafts } from '../../lib/approvals/drafts.ts';
import { answerAsk, listAsks } from '../../lib/inbox/asks.ts';
import { listWorkers } from '../../lib/workers/record.ts';
import { startPuppet } from '../support/puppet.ts';

export async function storeWaiting(box, keep) {
  const tori = (...args) => box.tori(args, { reject: true });
  fs.rmSync(`${box.project}/.git/hooks`, { recursive: true, force: true });
  box.git('init', '-q', '--bare', '../remote.git');
  box.git('remote', 'add', 'origin', '../remote.git');
  await tori('trust', '--yes');
  await tori('away');

  const agent = await startPuppet(box);
  await agent.prompt('Ship it');
  await agent.shell('git push origin main');
  await tori('inbox', 'send', listDrafts()[0].id);
  await agent.call({ tool: 'fetch', urls: ['https://example.com/'] });
  await agent.endTurn();
  await agent.quit();

  const seen = (await box.json('spawn', '--background', '--auto', 'echo', 'hello')).id;
  await tori('workers', 'follow', seen);
  await tori('inbox', 'dismiss', `w-${seen}`);

  box.writeHome({ asker: '#!/bin/bash\nsh -c "touch one" & sh -c "touch two"; wait\n' });
  const { id } = await box.json('spawn', '--background', '--box', '--wait', `${box.home}/asker`);
  while (listAsks().length < 2) await setTimeout(50);
  await tori('workers', 'steer', id, 'Use tabs');
  // Held still, so that it does not take the answer away.
  const { owner } = listAsks()[0];
  process.kill(owner.pid, 'SIGSTOP');
  try {
    answerAsk(
      listAsks().find(({ what }) => what.includes('two')),
      { choice: 'deny', note: 'Not that' },
    );
    keep();
  } finally {
    process.kill(owner.pid, 'SIGCONT');
    for (const worker of listWorkers()) await tori('workers', 'stop', worker.id);
  }
}
