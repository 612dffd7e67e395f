// How long tori takes to start an agent, and to run each subcommand, against an empty Node program.
import { spawnSync } from 'node:child_process';
import pty from 'node-pty';
import { createSandbox, TORI } from '../test/support/sandbox.ts';
import { importFiles } from './large-repository.ts';
import { race, report } from './measure.ts';

const ROUNDS = 31;
const box = createSandbox({
  files: { 'a.js': '1' },
  // It stands where Claude Code would, so that the adapter's own set-up is counted, and says when it has started.
  homeFiles: { 'bin/claude': '#!/bin/sh\necho started\n' },
});
const options = { cwd: box.project, env: box.env };

const piped =
  (...args: string[]) =>
  (): void => {
    const { status, stderr } = spawnSync(process.execPath, args, options);
    if (status !== 0) throw new Error(`${args.join(' ')}: ${stderr}`);
  };

/** The time until the program prints `until`, or else until it exits. */
const onTerminal = (args: string[], until?: string) => (): Promise<number> =>
  new Promise((resolve) => {
    const start = performance.now();
    const child = pty.spawn(process.execPath, args, options);
    let seen: number | undefined;
    child.onData((text) => until && text.includes(until) && (seen ??= performance.now()));
    child.onExit(() => resolve((seen ?? (until ? NaN : performance.now())) - start));
  });

try {
  piped(TORI, 'trust', '--yes')();
  piped(TORI, 'wrap', '--auto', 'true')();
  await starts('');
  const others = ['review', 'sessions', 'scan', 'snapshots', 'audit', 'explain ls', 'trust --list', '--help'];
  const times = await race(ROUNDS, {
    node: piped('-e', '0'),
    ...Object.fromEntries(others.map((line) => [line, piped(TORI, ...line.split(' '))])),
  });
  for (const line of others) report(`\`tori ${line}\``, times[line], '`node -e 0`', times.node);

  importFiles(box, 'files', 50_000);
  box.git('checkout', '-q', 'files');
  piped(TORI, 'wrap', '--auto', 'true')();
  await starts(', in 50,000 files');
} finally {
  box.remove();
}

async function starts(where: string): Promise<void> {
  const times = await race(ROUNDS, {
    node: piped('-e', '0'),
    nodeOnTerminal: onTerminal(['-e', '0']),
    started: onTerminal([TORI, 'wrap', `${box.home}/bin/claude`], 'started'),
    headless: onTerminal([TORI, 'wrap', '--unattended', `${box.home}/bin/claude`], 'started'),
    whole: piped(TORI, 'wrap', '--auto', 'true'),
    wholeOnTerminal: onTerminal([TORI, 'wrap', '--auto', 'true']),
  });
  const row = (measure: string, ...figures: [number, number, number]): void =>
    report(measure + where, figures[0], '`node -e 0`', figures[1], figures[2]);
  row('`tori wrap claude` on a terminal, until the agent starts', times.started, times.nodeOnTerminal, 3);
  row('The same unattended, with the exec watch', times.headless, times.nodeOnTerminal, 3);
  row('`tori wrap --auto true`, start to exit', times.whole, times.node, 4);
  row('The same on a terminal', times.wholeOnTerminal, times.nodeOnTerminal, 4);
}
