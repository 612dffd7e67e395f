import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { startJob } from '../../lib/terminal/job.ts';
import { Pty } from '../../lib/terminal/pty.ts';
import { sandbox } from '../support/sandbox.ts';
import { until } from './support.ts';

// /bin/sh is dash on Debian, and bash on Fedora and Arch. macOS always uses dash.
const SHELLS = process.platform === 'darwin' ? ['/bin/dash'] : ['/bin/sh', '/bin/bash'];

async function start(box, target, command) {
  const shell = `${box.temp}/sh`;
  fs.symlinkSync(target, shell);
  let output = '';
  const pty = new Pty((bytes) => (output += bytes));
  onTestFinished(() => pty.close());
  pty.setFlowing(true);
  const stops = [];
  const options = { command, env: { ...box.env, SHLVL: '7' }, cwd: box.project };
  const job = await startJob(options, pty.path, async (signal) => void stops.push(signal), shell);
  return { job, pty, stops, output: () => (pty.drain(), output) };
}

test.each(SHELLS)('%s leads a job through stops and an interrupt, and says nothing', async (target) => {
  const box = sandbox({ git: false, files: { 'a=b/agent': '#!/bin/sh\necho "$$ $SHLVL"; exec cat /dev/tty' } });
  const { job, pty, stops, output } = await start(box, target, ['./a=b/agent']);
  await until(() => expect(output()).toMatch(new RegExp(`^${job.pid} [78]\r\n$`)));

  for (const count of [1, 2]) {
    pty.write('\x1a');
    await until(() => expect(stops).toHaveLength(count));
    pty.write(`line ${count}\n`);
    await until(() => expect(output()).toContain(`line ${count}\r\nline ${count}\r\n`));
  }
  pty.write('\x03');
  expect(await job.exited).toBe(130);
  expect(output()).toMatch(/^[\d ]+\r\n(\^Z(line \d\r\n){2}){2}(\^C)?$/);
});

const ENDS = [
  ['exit 0', 0],
  ['exit 148', 148],
  ['kill -INT $$', 130],
  ['kill -KILL $$', 137],
  ['kill -STOP $$; exit 4', 4],
];

test.each(SHELLS.flatMap((shell) => ENDS.map((end) => [shell, ...end])))(
  '%s reports "%s" as %i',
  async (target, script, status) => {
    const { job, stops, output } = await start(sandbox({ git: false }), target, ['sh', '-c', script]);
    expect(await job.exited).toBe(status);
    expect(stops).toHaveLength(script.includes('STOP') ? 1 : 0);
    expect(output()).toBe('');
  },
);
