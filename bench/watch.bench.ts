// What watching an agent without hooks costs: real builds, the start, and execs lost to a signal.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { openSecrets } from '../lib/secrets/values.ts';
import { BUILDS, buildFiles, runBuild } from '../test/observe/builds.ts';
import { createSandbox } from '../test/support/sandbox.ts';
import { race, report } from './measure.ts';

const ROUNDS = Number(process.env.ROUNDS ?? 11);
/** An agent's start is timed apart. */
const THINK_MS = 300;
const WATCHES = process.platform === 'linux' ? ['exec', 'shell'] : ['shell'];
const box = createSandbox({ files: buildFiles(160) });
try {
  await box.tori(['trust', '--yes']);
  await builds();
  await start();
  await redaction();
  if (process.platform === 'linux') await lostExecs();
} finally {
  box.remove();
}

async function builds() {
  for (const [name, { needs, line }] of Object.entries(BUILDS)) {
    if (spawnSync('sh', ['-c', needs]).status !== 0) {
      console.log(`| ${name} | SKIPPED: "${needs}" failed | | | |`);
      continue;
    }
    const { output } = await runBuild(box, line);
    const timed = (watch?: string) => async () => {
      const run = await runBuild(box, line, watch, THINK_MS);
      assert.equal(run.output, output);
      return run.ms;
    };
    const times = await race(ROUNDS, {
      bare: timed(),
      ...Object.fromEntries(WATCHES.map((each) => [each, timed(each)])),
    });
    for (const watch of WATCHES) report(`${name}, ${watch} watch`, times[watch], 'unwatched', times.bare, 1.05);
  }
}

async function start() {
  const wrap = (watch: string) => () => box.tori(['wrap', '--auto', '--watch', watch, 'true'], { reject: true });
  const node = () => box.run('node', ['-e', '0']);
  const times = await race(21, { node, ...Object.fromEntries(WATCHES.map((each) => [each, wrap(each)])) });
  for (const watch of WATCHES) report(`tori wrap true, ${watch} watch`, times[watch], 'node -e 0', times.node, 4);
}

async function redaction() {
  box.write({ '.env': Array.from({ length: 30 }, (_, n) => `KEY${n}_TOKEN=value-${n}-of-the-benchmark`).join('\n') });
  const secrets = openSecrets({ root: box.project, env: {} });
  const line = 'cd packages/server && CI=1 npm test -- --runInBand src/routes/account.test.ts 2>&1 | tail -40';
  const thousand = (work: () => unknown) => () => void Array.from({ length: 1000 }, work);
  const times = await race(9, {
    redact: thousand(() => secrets.redact(line)),
    stat: thousand(() => fs.statSync(box.project)),
  });
  report('1,000 redactions of a command', times.redact, '1,000 stat calls', times.stat);
}

/** The worst case for the exec watch: dash's job ends at the very moment of its own exec. */
async function lostExecs() {
  const line = `dash -c 'for _ in $(seq 5000); do ( true & exec /bin/true ) 2>/dev/null || echo; done | wc -l'`;
  const lost = parseInt((await runBuild(box, line, 'exec', THINK_MS)).output);
  console.log(`| execs lost in 5,000 of \`( true & exec /bin/true )\` | ${lost} | | | |`);
}
