// npx tsx test/formats/record.ts NAME: keeps what today's tori stores as the fixtures NAME and NAME-waiting.
// Old fixtures never change.
import fs from 'node:fs';
import path from 'node:path';
import { createSandbox } from '../support/sandbox.ts';
import { storeWaiting } from './story-waiting.ts';
import { storeEverything } from './story.ts';

/** Links to this machine's programs, and what only a running session itself reads. */
const LEFT_OUT = /\/shims$|\/runs\/\w+\/(?!run\.json$|box[-.])/;

await record(process.argv[2], (box, keep) => storeEverything(box).then(keep));
await record(`${process.argv[2]}-waiting`, storeWaiting);

async function record(name, story) {
  const fixture = path.join(import.meta.dirname, name);
  if (fs.existsSync(fixture)) return console.warn(`${name} is there already, and stays as it is.`);
  const box = createSandbox();
  process.env.HOME = box.home;
  delete process.env.XDG_CONFIG_HOME;
  delete process.env.XDG_STATE_HOME;
  await story(box, () => keep(box, fixture)).finally(box.remove);
}

function keep({ home }, fixture) {
  fs.cpSync(`${home}/.config/tori`, `${fixture}/config`, { recursive: true });
  fs.cpSync(`${home}/.local/state/tori`, `${fixture}/state`, {
    recursive: true,
    filter: (file) => !LEFT_OUT.test(file),
  });
  for (const name of fs.readdirSync(fixture, { recursive: true }).filter((each) => each.endsWith('.json'))) {
    const file = path.join(fixture, name);
    // It names this machine's boot.
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/"born":"[^"]*"/, '"born":""'));
  }
}
