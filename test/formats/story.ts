// Uses tori until it has written every kind of file that it keeps. HOME must be the sandbox's.
import fs from 'node:fs';
import pty from 'node-pty';
import { noteToday } from '../../lib/history/days.ts';
import { addDevice } from '../../lib/remote/devices.ts';
import { updateRemote } from '../../lib/remote/store.ts';
import { noteLook, pendingLooks } from '../../lib/review/looked.ts';
import { startPuppet } from '../support/puppet.ts';
import { TORI } from '../support/sandbox.ts';

export async function storeEverything(box) {
  const tori = (...args) => box.tori(args, { reject: true });
  const path = `${box.project}/a.js`;
  box.writeHome({
    '.config/tori/policy.yaml': 'policy:\n  commands:\n    terraform: deny\n',
    '.config/tori/settings.json': { history: { auditDays: 'forever' } },
  });
  box.write({ 'a.js': 'one\n', '.env': 'API_TOKEN=k9Qz71LmXv04TbWe\n', '.tori/project.json': { setup: 'make' } });
  // Git's sample hooks would be most of every snapshot.
  fs.rmSync(`${box.project}/.git/hooks`, { recursive: true, force: true });
  box.git('init', '-q', '--bare', '../remote.git');
  box.git('remote', 'add', 'origin', '../remote.git');
  await tori('trust', '--yes');
  const accepting = pty.spawn(TORI, ['proposals', '--accept'], { cwd: box.project, env: box.env });
  accepting.onData((text) => text.includes('y/N') && accepting.write('y\r'));
  await new Promise((resolve) => accepting.onExit(resolve));

  const agent = await startPuppet(box);
  await agent.prompt('Change a.js');
  await agent.call({ tool: 'read_file', files: [{ action: 'read', path: `${box.project}/.env` }] });
  await agent.call({ tool: 'edit_file', files: [{ action: 'edit', path }] }, () => box.write({ 'a.js': 'two\n' }));
  await agent.call({ tool: 'shell', command: 'npm test' });
  await agent.endTurn();
  await agent.prompt('Ship it');
  await agent.shell('terraform apply');
  await agent.shell('git push origin main');
  await agent.call({ tool: 'fetch', urls: ['https://example.com/'] });
  await agent.endTurn();
  await agent.quit();

  const { id } = JSON.parse((await tori('spawn', '--background', '--auto', '--json', 'echo', 'hello')).stdout);
  await tori('workers', 'follow', id);
  await tori('autopilot', 'add', 'Write the docs');
  await updateRemote((remote) => addDevice(remote, 'Phone'));
  noteToday();
  noteLook();
  await pendingLooks();
}
