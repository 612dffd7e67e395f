// How long a decision takes, beside cc-safety-net: `npx tsx bench/decision.bench.ts [folder with real.jsonl]`.
// Without a folder it uses the examples in the hazard tables. No command is ever run.
import { explainer } from '../lib/gate/explain.ts';
import { HAZARDS } from '../lib/shell/hazards/index.ts';
import { checkCommand } from '../test/real/agents/node_modules/cc-safety-net/dist/api.js';
import { createSandbox } from '../test/support/sandbox.ts';
import { readCorpus } from './corpus.ts';
import { percentile, race, report } from './measure.ts';

const ROUNDS = 3;

const [folder] = process.argv.slice(2);
const commands = folder
  ? readCorpus(folder, 'real').map(({ command }) => command)
  : Object.values(HAZARDS).flatMap(({ spares }) => spares);

const box = createSandbox({ files: { 'src/app.ts': '' } });
try {
  await box.tori(['trust', '--yes'], { reject: true });
  process.env.HOME = box.home;
  delete process.env.XDG_CONFIG_HOME;
  delete process.env.XDG_STATE_HOME;
  const explain = explainer(box.project, { auto: true });
  const times = [];
  for (const command of commands) {
    times.push(
      await race(ROUNDS, { tori: () => explain(command), rival: () => checkCommand({ command, cwd: box.project }) }),
    );
  }
  const [ours, theirs] = [times.map(({ tori }) => tori), times.map(({ rival }) => rival)];
  const label = `A decision, over ${commands.length} ${folder ? 'real' : 'example'} commands`;
  report(`${label}: median`, percentile(ours, 0.5), 'cc-safety-net', percentile(theirs, 0.5), 0.2);
  report(`${label}: 99th percentile`, percentile(ours, 0.99), 'cc-safety-net', percentile(theirs, 0.99), 0.22);
} finally {
  box.remove();
}
