// npx tsx test/formats/record.ts NAME: keeps what today's tori stores as the fixture NAME. Old fixtures never change.
import fs from 'node:fs';
import path from 'node:path';
import { listWorkers, recordFile } from '../../lib/workers/record.ts';
import { createSandbox } from '../support/sandbox.ts';
import { storeEverything } from './story.ts';

const fixture = path.join(import.meta.dirname, process.argv[2]);
fs.mkdirSync(fixture);
const box = createSandbox();
try {
  process.env.HOME = box.home;
  delete process.env.XDG_CONFIG_HOME;
  delete process.env.XDG_STATE_HOME;
  await storeEverything(box);
  // It names this machine's boot.
  for (const { id } of listWorkers())
    fs.writeFileSync(recordFile(id), fs.readFileSync(recordFile(id), 'utf8').replace(/"born":"[^"]*"/, '"born":""'));
  // Links to this machine's programs, which tori makes again.
  const filter = (file) => path.basename(file) !== 'shims';
  fs.cpSync(`${box.home}/.config/tori`, `${fixture}/config`, { recursive: true });
  fs.cpSync(`${box.home}/.local/state/tori`, `${fixture}/state`, { recursive: true, filter });
} finally {
  box.remove();
}
