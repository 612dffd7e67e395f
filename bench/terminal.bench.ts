// The relay beside `script`, which does the same job in C: throughput, and the time from a key to its echo.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pty from 'node-pty';
import { quote } from 'shell-quote';
import { createSandbox, TORI } from '../test/support/sandbox.ts';
import { importFiles } from './large-repository.ts';
import { median, percentile, race, report } from './measure.ts';

const MEGABYTES = 100;
const KEYS = 500;
// The output of an agent without hooks is searched for these values.
const box = createSandbox({
  files: { '.env': Array.from({ length: 20 }, (_, n) => `KEY${n}_TOKEN=value-${n}-of-the-benchmark\n`).join('') },
});

const relays = {
  tori: (script: string) => [TORI, 'wrap', '--auto', 'sh', '-c', script],
  script: (script: string) =>
    process.platform === 'darwin'
      ? ['script', '-q', '/dev/null', 'sh', '-c', script]
      : ['script', '-qc', script, '/dev/null'],
  direct: (script: string) => ['sh', '-c', script],
};

try {
  await box.tori(['trust', '--yes'], { reject: true });
  const text = 'The quick brown fox jumps over the lazy dog, and then does it all over again.\n';
  const coloured =
    '\x1b[32m✓\x1b[39m test/a.test.ts \x1b[2m(12 tests)\x1b[22m \x1b[38;5;214m31ms\x1b[0m and some plain text\n';
  await throughput('plain text', '', text);
  await throughput('coloured text on the alternate screen', '\x1b[?1049h', coloured);

  const { tori, script, direct } = await race(3, {
    tori: () => echo(relays.tori),
    script: () => echo(relays.script),
    direct: () => echo(relays.direct),
  });
  report('Keystroke echo', tori, 'script', script);
  report('Keystroke echo, added', tori - direct, 'the limit', 1, 1);

  importFiles(box, 'files', 50_000);
  box.git('checkout', '-q', 'files');
  const alone = await echoDuring(['sh', '-c', busyAgent('true', 'sleep 2')]);
  const during = await echoDuring(relays.tori(busyAgent('find big -type f -exec truncate -s 1 {} +', 'ls >/dev/null')));
  report(
    'Keystroke echo, added while a snapshot of 50,000 changed files runs',
    median(during) - median(alone),
    'the limit',
    1,
    1,
  );
  report(
    `The same at the 99th percentile, of ${during.length} keys`,
    percentile(during, 0.99) - percentile(alone, 0.99),
    'the limit',
    1,
  );
} finally {
  box.remove();
}

async function throughput(name: string, start: string, line: string): Promise<void> {
  const file = `${box.temp}/output`;
  fs.writeFileSync(file, start);
  fs.appendFileSync(file, line.repeat((MEGABYTES * 1e6) / Buffer.byteLength(line)));
  const run = async (command: string[]): Promise<void> => {
    let bytes = 0;
    const terminal = open(command);
    terminal.onData((data) => (bytes += data.length));
    await next(terminal.onExit);
    if (bytes < MEGABYTES * 1e6) throw new Error(`${command[0]} delivered only ${bytes} bytes.`);
  };
  const cat = quote(['cat', file]);
  const { tori, script } = await race(3, { tori: () => run(relays.tori(cat)), script: () => run(relays.script(cat)) });
  report(`${MEGABYTES} MB of ${name}`, tori, 'script', script, 1.5);
}

async function echo(relay: (script: string) => string[]): Promise<number> {
  const terminal = open(relay(`stty raw -echo; printf @; dd bs=1 count=${KEYS} 2>/dev/null`));
  const exited = next(terminal.onExit);
  for (let seen = ''; !seen.includes('@');) seen = String(await next(terminal.onData));
  const times: number[] = [];
  // The last key only ends the program.
  while (times.length < KEYS - 1) {
    const start = performance.now();
    terminal.write('x');
    await next(terminal.onData);
    times.push(performance.now() - start);
  }
  terminal.write('x');
  await exited;
  return median(times);
}

/** It echoes keys from `@` to `#`, while `held` runs. Under tori that waits for the snapshot of what `change` did. */
function busyAgent(change: string, held: string): string {
  return `stty raw -echo; exec 3<&0; dd bs=1 <&3 2>/dev/null & ${change}; printf @; ${held}; printf '#'; kill $!`;
}

/** A key every few milliseconds, so that the times sample the whole snapshot. */
async function echoDuring(command: string[]): Promise<number[]> {
  const terminal = open(command);
  const exited = next(terminal.onExit);
  let seen = '';
  terminal.onData((data) => (seen += data));
  while (!seen.includes('@')) await next(terminal.onData);
  const times: number[] = [];
  while (!seen.includes('#')) {
    const start = performance.now();
    terminal.write('x');
    await next(terminal.onData);
    times.push(performance.now() - start);
    await sleep(3);
  }
  await exited;
  return times;
}

function open([file, ...args]: string[]): pty.IPty {
  return pty.spawn(file, args, { cwd: box.project, env: box.env, encoding: null });
}

function next<Value>(event: pty.IEvent<Value>): Promise<Value> {
  return new Promise((resolve) => {
    const listener = event((value) => {
      listener.dispose();
      resolve(value);
    });
  });
}
