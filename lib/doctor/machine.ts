// What this machine lets tori do. Each probe uses the real thing once.
import fs from 'node:fs';
import path from 'node:path';
import { codeOf } from '../errors.ts';
import { launcherArguments, PERL, PERL_ENV } from '../observe/exec/launcher.ts';
import { execWatchObstacle } from '../observe/exec/obstacle.ts';
import { IN, type Inotify, openInotify } from '../observe/inotify.ts';
import { type Bench, type Check, fault, limit, ok, type Result } from './check.ts';
import { findProgram, isOlder, probe, run, versionIn } from './probe.ts';

const OLDEST_TESTED_GIT = '2.39';

export function checkMachine(bench: Bench): Promise<Check[]> {
  return Promise.all([
    probe('terminal', terminal),
    probe('inotify', () => inotify(bench)),
    probe('exec watch', () => execWatch(bench)),
    probe('git', () => git(bench), 'Install git.'),
    probe('bubblewrap', () => bubblewrap(bench), 'Install bubblewrap.'),
  ]);
}

async function terminal(): Promise<Result> {
  const { Pty } = await import('../terminal/pty.ts');
  let hear = (): void => {};
  const heard = new Promise<boolean>((resolve) => {
    hear = () => resolve(true);
    setTimeout(resolve, 20_000, false).unref();
  });
  const pty = new Pty(hear);
  try {
    pty.setFlowing(true);
    fs.writeSync(pty.slave, 'x');
    return (await heard)
      ? ok('A pseudo-terminal opens and carries output.')
      : fault('A pseudo-terminal opens, but carries nothing.', 'Check how /dev/pts is mounted.');
  } finally {
    pty.close();
  }
}

function inotify({ folder }: Bench): Result {
  const unseen = 'A secret file that a command opens without naming it is not seen.';
  const file = path.join(folder, 'watched');
  let watcher: Inotify | undefined;
  try {
    watcher = openInotify();
    if (!watcher) return limit(`It needs Linux. ${unseen}`);
    fs.writeFileSync(file, '');
    watcher.add(file, IN.OPEN);
    fs.readFileSync(file);
    return watcher.drain().length > 0
      ? ok('The opening of a file was seen.')
      : limit(`The opening of a file in the temporary folder was not reported. ${unseen}`);
  } catch (error) {
    const setting = { EMFILE: 'max_user_instances', ENOSPC: 'max_user_watches' }[codeOf(error) ?? ''];
    if (!setting) throw error;
    return fault(`Your inotify limit is used up. ${unseen}`, `Raise fs.inotify.${setting} with sysctl.`);
  } finally {
    watcher?.close();
  }
}

async function execWatch(bench: Bench): Promise<Result> {
  const installs = async (): Promise<boolean> =>
    (await run([PERL, ...launcherArguments()], { ...bench, env: PERL_ENV })).code === 0;
  const obstacle = execWatchObstacle() ?? ((await installs()) ? undefined : 'the kernel refuses its filter');
  return obstacle
    ? limit(`It is off: ${obstacle}. Under an agent without hooks, a program started by its full path is not seen.`)
    : ok('The kernel accepts the filter that holds each program as it starts.');
}

async function git(bench: Bench): Promise<Result> {
  const program = findProgram('git', bench);
  if (!program) return fault('git is not on PATH, so tori cannot make a worktree or a draft.', 'Install git.');
  const { stdout, said } = await run([program, '--version'], bench);
  const version = versionIn(stdout);
  if (!version) return fault(`git --version failed: ${said}`, 'Install git again.');
  return isOlder(version, OLDEST_TESTED_GIT)
    ? limit(`${version} is older than ${OLDEST_TESTED_GIT}, the oldest that tori is tested with.`, 'Update git.')
    : ok(version);
}

async function bubblewrap(bench: Bench): Promise<Result> {
  if (process.platform !== 'linux') return limit('It needs Linux.');
  const program = findProgram('bwrap', bench);
  if (!program) return limit('bwrap is not on PATH, so there is no box.', 'Install the bubblewrap package.');
  const { code, said } = await run([program, '--unshare-all', '--ro-bind', '/', '/', '/bin/sh', '-c', ':'], bench);
  return code === 0
    ? ok('A program runs in a read-only box with no network.')
    : limit(`It cannot make a box: ${said}`, 'Allow unprivileged user namespaces, in sysctl or in AppArmor.');
}
