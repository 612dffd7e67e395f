// The wrapper in a repository of 50,000 files, or of FILES: its peak memory while all of them change, and its work at rest.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { startPuppet } from '../test/support/puppet.ts';
import { createSandbox } from '../test/support/sandbox.ts';
import { importFiles } from './large-repository.ts';

const FILES = Number(process.env.FILES ?? 50_000);
const MOST_MB = 120 * Math.max(1, FILES / 50_000);
/** V8 tidies its heaps up to three times after work has ended, eight seconds apart. */
const [SETTLE_MS, REST_MS] = [30_000, 10_000];
const WORK = {
  'deleting all files': 'rm -rf big',
  'creating them': 'git checkout -q .',
  'switching branch': 'git checkout -q other',
  'rewriting them': 'find big -type f -exec truncate -s 1 {} +',
};
/** An agent without hooks that runs each line that it is given, in its own process. */
const AGENT = 'echo; while read -r line; do eval "$line" || exit; /bin/ls >/dev/null; echo; done';

const box = createSandbox();
try {
  if (process.platform !== 'linux') console.log('| Memory | SKIPPED: it needs /proc | | | |');
  else {
    for (const branch of ['files', 'other']) importFiles(box, branch, FILES);
    await box.tori(['trust', '--yes'], { reject: true });
    await measure('With hooks', hooked, WORK);
    const own = `for file in big/*/*/*; do read -r _ <$file; echo >$file; done`;
    await measure('Without hooks', hookless, { ...WORK, 'reading and rewriting them in its own process': own });
  }
} finally {
  box.remove();
}

async function measure(name, start, work) {
  box.git('checkout', '-qf', 'files');
  const { pid, run, quit } = await start();
  const peak = (after) => {
    const megabytes = Math.round(
      Number(/VmHWM:\s+(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024,
    );
    const target = `at most ${MOST_MB}: ${megabytes <= MOST_MB ? 'met' : 'MISSED'}`;
    console.log(`| ${name}: peak memory with ${FILES} files, after ${after} | ${megabytes} MB | | | ${target} |`);
  };
  await run('ls');
  peak('the first snapshot');
  for (const [what, command] of Object.entries(work)) {
    await run(command);
    peak(what);
  }
  await sleep(SETTLE_MS);
  const before = wakeUps(pid);
  await sleep(REST_MS);
  const count = wakeUps(pid) - before;
  console.log(
    `| ${name}: wake-ups in ${REST_MS / 1000} s at rest | ${count} | | | none: ${count ? 'MISSED' : 'met'} |`,
  );
  await quit();
}

async function hooked() {
  const puppet = await startPuppet(box);
  await puppet.prompt('Change everything');
  const run = async (command) => {
    // The second call waits for the record of the first.
    for (const each of [`${command} >/dev/null`, 'touch done'])
      assert.equal((await puppet.shell(each)).decision, 'allow');
  };
  return { pid: puppet.pid, run, quit: puppet.quit };
}

async function hookless() {
  const tori = box.tori(['wrap', '--auto', 'bash', '-c', AGENT], { stdin: 'pipe', buffer: false });
  const lines = createInterface({ input: tori.stdout })[Symbol.asyncIterator]();
  await lines.next();
  const run = async (command) => {
    tori.stdin.write(`${command} >/dev/null\n`);
    assert.ok(!(await lines.next()).done, `${command} failed`);
  };
  return { pid: tori.pid, run, quit: () => (tori.stdin.end(), tori) };
}

function wakeUps(pid) {
  const threads = fs
    .readdirSync(`/proc/${pid}/task`)
    .map((id) => fs.readFileSync(`/proc/${pid}/task/${id}/status`, 'utf8'));
  return [...threads.join('').matchAll(/ctxt_switches:\s+(\d+)/g)].reduce((sum, [, count]) => sum + Number(count), 0);
}
