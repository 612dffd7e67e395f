// What trust adds to a start in a repository of 50,000 files, to a shell call, and to a run of git.
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { type GitGuard, guardGit } from '../lib/git/guard.ts';
import { serveRelay } from '../lib/session/relay.ts';
import type { Facts } from '../lib/shell/facts.ts';
import { findProject } from '../lib/trust/project.ts';
import { scanProject } from '../lib/trust/scan.ts';
import { createSandbox, TORI } from '../test/support/sandbox.ts';
import { race, report } from './measure.ts';

const [PACKAGES, FOLDERS, FILES] = [100, 50, 10];

const big = createSandbox();
const empty = createSandbox();
try {
  process.env.HOME = big.home;
  for (let index = 0; index < PACKAGES * FOLDERS; index++) {
    const top = path.join(big.project, `packages/p${index % PACKAGES}`);
    const folder = path.join(top, `src/d${index}`);
    fs.mkdirSync(folder, { recursive: true });
    if (index < PACKAGES) fs.writeFileSync(path.join(top, 'package.json'), '{"scripts": {"prepare": "tsc"}}');
    for (let file = 0; file < FILES; file++) fs.writeFileSync(path.join(folder, `f${file}.ts`), '');
  }
  big.git('add', '-A');

  const start = (box: typeof big, args: string[]) => (): unknown =>
    execFileSync(TORI, args, { cwd: box.project, env: box.env, stdio: 'ignore' });
  const project = findProject(big.project);
  const scans = await race(7, {
    big: start(big, ['scan']),
    empty: start(empty, ['scan']),
    whole: () => scanProject(project, big.project),
    status: () => execFileSync('git', ['status', '-s'], { cwd: big.project, env: big.env, stdio: 'ignore' }),
  });
  report('tori scan: 50,000 files, less an empty repository', scans.big - scans.empty, 'the limit', 100, 1);
  report('The scan alone, warm', scans.whole, 'git status', scans.status);

  const relayFile = path.join(big.root, 'relay');
  const options = { project, env: big.env, relayFile, refused: () => {} };
  const open = (): GitGuard => {
    const runFolder = fs.mkdtempSync(path.join(big.root, 'run'));
    return guardGit({ ...options, runFolder, approvePush: async () => 'no' });
  };
  const setUp = await race(7, {
    guard() {
      // What the index holds is remembered until it changes, and a new session knows nothing.
      fs.utimesSync(path.join(big.project, '.git/index'), new Date(), new Date());
      open().close();
    },
    node: () => execFileSync(process.execPath, ['-e', '0']),
  });
  report('Git guard, at the start', setUp.guard, 'node -e 0', setUp.node);

  const guard = open();
  const hangUp = await serveRelay(relayFile, guard.onHook);
  const step = { wrappers: [], text: '', cwd: big.project, hazards: [], named: [], sources: [] };
  const facts: Facts = {
    parsed: true,
    summary: '',
    steps: [{ ...step, words: ['git', 'log'], class: 'read', exit: 'own' }],
  };
  const log = (env: object) => (): unknown =>
    promisify(execFile)('git', ['log', '-1'], { cwd: big.project, env: { ...big.env, ...env } });
  const runs = await race(100, {
    call: () => guard.beforeCall(facts, 'call').then(() => guard.afterCall('call')),
    guarded: log(guard.env),
    plain: log({}),
  });
  report('Git guard, around one shell call', runs.call, 'git log -1', runs.plain);
  report('git log -1 in a session', runs.guarded, 'outside', runs.plain);
  hangUp();
  guard.close();
} finally {
  big.remove();
  empty.remove();
}
