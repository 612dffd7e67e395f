// How long a decision takes, beside cc-safety-net: `npx tsx bench/decision.bench.ts [folder with real.jsonl]`.
// Without a folder it uses the examples in the hazard tables. No command is ever run.
import { judge } from '../lib/gate/judge.ts';
import { surroundingsOf } from '../lib/gate/surroundings.ts';
import { openSecrets } from '../lib/secrets/values.ts';
import { analyseCall } from '../lib/shell/analyse.ts';
import { HAZARDS } from '../lib/shell/hazards/index.ts';
import { uncovered } from '../lib/snapshots/coverage.ts';
import { findProject } from '../lib/trust/project.ts';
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
  const project = findProject(box.project);
  const secrets = openSecrets({ root: project.root, env: box.env });
  const surroundings = surroundingsOf(project, secrets)(box.project);
  const court = { surroundings, secrets, uncovered: (targets) => uncovered(project, targets) };
  const situation = { allowed: new Set(['write', 'exec'] as const) };
  const decide = (command: string) => {
    const call = { id: '', tool: 'shell', name: 'shell', cwd: box.project, command } as const;
    return judge(call, analyseCall(call, surroundings), [], court, situation);
  };
  const times = [];
  for (const command of commands) {
    times.push(
      await race(ROUNDS, { tori: () => decide(command), rival: () => checkCommand({ command, cwd: box.project }) }),
    );
  }
  const [ours, theirs] = [times.map(({ tori }) => tori), times.map(({ rival }) => rival)];
  const label = `A decision, over ${commands.length} ${folder ? 'real' : 'example'} commands`;
  report(`${label}: median`, percentile(ours, 0.5), 'cc-safety-net', percentile(theirs, 0.5), 0.2);
  report(`${label}: 99th percentile`, percentile(ours, 0.99), 'cc-safety-net', percentile(theirs, 0.99), 0.22);
} finally {
  box.remove();
}
