// How long a decision takes, beside cc-safety-net: `npx tsx bench/decision.bench.ts [folder with real.jsonl]`.
// Without a folder it uses the examples in the hazard tables. No command is ever run.
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { packageFile } from '../lib/package-root.ts';
import { HAZARDS } from '../lib/shell/hazards/index.ts';
import { checkCommand } from '../test/real/agents/node_modules/cc-safety-net/dist/api.js';
import { createSandbox } from '../test/support/sandbox.ts';
import { readCorpus } from './corpus.ts';
import type * as Decider from './decider.ts';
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
  const decide = (await bundled(path.join(box.home, 'decider.cjs'))).decider(box.project, box.env);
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

/** Both contenders run as they ship, in one bundle. The loader of this script would slow tori's source by a tenth. */
async function bundled(outfile: string): Promise<typeof Decider> {
  const define = { 'import.meta.url': JSON.stringify(pathToFileURL(packageFile('dist/tori.cjs'))) };
  const entryPoints = [packageFile('bench/decider.ts')];
  await build({ entryPoints, outfile, define, bundle: true, platform: 'node', mainFields: ['module', 'main'] });
  return createRequire(import.meta.url)(outfile);
}
