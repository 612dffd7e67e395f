// Snapshots in a repository of 50,000 files in 5,000 folders, through the built worker, against `git stash create`.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { openKeeper } from '../lib/snapshots/keeper.ts';
import { planUndo } from '../lib/snapshots/undo.ts';
import { findProject } from '../lib/trust/project.ts';
import { createSandbox } from '../test/support/sandbox.ts';
import { race, report } from './measure.ts';

const IDLE_MS = 3000;

const box = createSandbox();
process.env.HOME = box.home;
delete process.env.XDG_STATE_HOME;
delete process.env.XDG_CONFIG_HOME;
try {
  for (let folder = 0; folder < 5000; folder++) {
    const names = Array.from({ length: 10 }, (_, file) => `p${folder % 50}/m${folder}/f${file}.js`);
    box.write(Object.fromEntries(names.map((name) => [name, `export const name = '${name}';\n`.repeat(10)])));
  }
  // Packed at once, as a clone's objects are.
  box.git('-c', 'core.bigFileThreshold=1', 'add', '-A');
  box.git('-c', 'gc.auto=0', 'commit', '-qm', 'Files');
  box.git('repack', '-qd');
  await measure();
} finally {
  box.remove();
}

async function measure() {
  const open = () => openKeeper({ project: findProject(box.project), record() {}, session: () => 'bench' });
  const timed = async (work) => {
    const start = performance.now();
    await work();
    return performance.now() - start;
  };
  const first = open();
  const cold = await timed(() => first.turnStarted());
  await first.close();
  const keeper = open();
  const warm = await timed(() => keeper.turnStarted());

  let edits = 0;
  const edit = () => fs.appendFileSync(`${box.project}/p7/m7/f3.js`, `// ${edits++}\n`);
  const snapshot = async () => {
    const time = await timed(() => keeper.beforeCall({ id: 'call', tool: 'shell', name: 'sh', cwd: box.project }));
    await keeper.afterCall('call');
    return time;
  };
  const times = await race(30, {
    git: async () => {
      edit();
      const time = await timed(() => box.git('stash', 'create'));
      // What git wrote is no part of the next contender's work.
      await snapshot();
      return time;
    },
    edited: () => (edit(), snapshot()),
    unchanged: snapshot,
  });
  const reset = await timed(() => keeper.uncovered([{ path: box.project, part: 'tracked' }]));

  report('Snapshot after one edit, 50,000 files', times.edited, 'git stash create', times.git, 0.2);
  report('Snapshot with nothing changed', times.unchanged, 'git stash create', times.git);
  report('Check before git reset --hard', reset, 'git stash create', times.git);
  report('First snapshot of a project, in the background', cold, 'git stash create', times.git);
  report('First snapshot of a later session, in the background', warm, 'git stash create', times.git);

  await sleep(IDLE_MS);
  const before = process.cpuUsage();
  await sleep(IDLE_MS);
  const { user, system } = process.cpuUsage(before);
  report('CPU time of an idle keeper', (user + system) / 1000, 'time passed', IDLE_MS, 0.005);
  await keeper.close();
  report('Planning an undo', await timed(() => planUndo({ cwd: box.project })), 'git stash create', times.git);
}
