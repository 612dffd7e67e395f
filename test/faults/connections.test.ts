// Asks the kernel, through strace, for every address that tori or anything that it starts sends to or listens on.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox, TORI } from '../support/sandbox.ts';

const canTrace = spawnSync('strace', ['-o', '/dev/null', 'true']).status === 0;
if (!canTrace) console.warn('SKIPPED: the test that tori opens no connection, which needs strace.');

const COMMANDS = `
  tori trust --yes; tori scan; tori demo; tori wrap --auto sh -c 'git status; echo x > a'
  tori review; tori review --format html > ../page; tori sessions; tori snapshots; tori undo --yes; tori audit --verify
  tori explain 'curl https://example.com'; tori inbox; tori workers; tori remote status;`;

test.skipIf(!canTrace)(
  'tori connects only to ports that it opened itself, on loopback, and looks up no name',
  async () => {
    const box = sandbox({ env: { TORI } });
    const trace = `${box.root}/trace`;
    const calls = 'trace=connect,bind,sendto,sendmsg,sendmmsg,getsockname';
    const script = `tori() { "$TORI" "$@"; }; ${COMMANDS}`;
    const { exitCode, stderr } = await box.run('strace', [
      '-f',
      '--seccomp-bpf',
      '-o',
      trace,
      '-e',
      calls,
      'sh',
      '-ec',
      script,
    ]);
    expect(exitCode, stderr).toBe(0);

    const lines = fs
      .readFileSync(trace, 'utf8')
      .split('\n')
      .filter((line) => line.includes('AF_INET'));
    expect(lines.filter((line) => !line.includes('inet_addr("127.0.0.1")'))).toEqual([]);
    const ports = (call) => lines.filter((line) => call.test(line)).map((line) => /htons\((\d+)/.exec(line)[1]);
    const [own, reached] = [ports(/getsockname/), ports(/connect|send/)];
    expect(reached.length).toBeGreaterThan(0);
    expect(reached.filter((port) => !own.includes(port))).toEqual([]);
  },
);
