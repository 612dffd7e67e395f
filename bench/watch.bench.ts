// What watching an agent without hooks costs: builds, and execs lost to a signal.
// With FOLDER and COMMAND it times that build instead, in a copy of the folder.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { openSecrets } from '../lib/secrets/values.ts';
import { BUILDS, buildFiles, runBuild } from '../test/observe/builds.ts';
import { createSandbox } from '../test/support/sandbox.ts';
import { median, race, report } from './measure.ts';

const ROUNDS = Number(process.env.ROUNDS ?? 11);
/** An agent's start is timed apart. */
const THINK_MS = 300;
const WATCHES = process.platform === 'linux' ? ['exec', 'shell'] : ['shell'];
const [folder, command] = process.argv.slice(2);
const box = createSandbox({ files: folder ? {} : buildFiles(160) });
try {
  if (folder) fs.cpSync(folder, box.project, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
  await box.tori(['trust', '--yes']);
  if (command) await build(command, `{ ${command}; } >/dev/null 2>&1`);
  else {
    for (const [name, { needs, line }] of Object.entries(BUILDS)) {
      if (spawnSync('sh', ['-c', needs]).status === 0) await build(name, line);
      else console.log(`| ${name} | SKIPPED: "${needs}" failed | | | |`);
    }
    await redaction();
    if (process.platform === 'linux') await lostExecs();
  }
} finally {
  box.remove();
}

/** A machine's speed drifts by more than is measured, so each run is compared with the bare one beside it. */
async function build(name: string, line: string) {
  const { output } = await runBuild(box, line);
  assert.match(output, /(^|\n)0$/, `${name} failed`);
  const rounds: Record<string, number>[] = [];
  const order = WATCHES.toSpliced(1, 0, 'bare');
  while (rounds.length < ROUNDS) {
    const round: Record<string, number> = {};
    for (const watch of order.reverse()) {
      const run = await runBuild(box, line, watch === 'bare' ? undefined : watch, THINK_MS);
      assert.equal(run.output, output);
      round[watch] = run.ms;
    }
    rounds.push(round);
  }
  const bare = median(rounds.map((round) => round.bare));
  for (const watch of WATCHES) {
    const ratio = median(rounds.map((round) => round[watch] / round.bare));
    report(`${name}, ${watch} watch`, ratio * bare, 'unwatched', bare, 1.05);
  }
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
