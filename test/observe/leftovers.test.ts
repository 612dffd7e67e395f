// Who wrote a file between two calls: a process that the agent left running, or the person.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Leftovers } from '../../lib/observe/leftovers.ts';
import { lineage } from '../../lib/processes/family.ts';
import { allProcesses, environmentOf } from '../../lib/processes/table.ts';
import { startPuppet } from '../support/puppet.ts';
import { sandbox } from '../support/sandbox.ts';

/** Waits for `go`, does its part, says `done`, and lives until `stop`. */
const program = (before, part) =>
  `#!/usr/bin/env python3
import os
def wait(name): open(os.environ['TMPDIR'] + '/' + name).read()
${before}
os.mkdir(os.environ['TMPDIR'] + '/ready')
wait('go')
${part}
os.mkdir(os.environ['TMPDIR'] + '/done')
wait('stop')
`;
const WAIT = 'mkdir "$TMPDIR/ready"; read -r _ <"$TMPDIR/go"';
const DONE = 'mkdir "$TMPDIR/done"; read -r _ <"$TMPDIR/stop"';

describe.runIf(process.platform === 'linux')('after a passing check', () => {
  test.each([
    ['a job that names the file', `(${WAIT}; echo late >b.js; ${DONE}) &`, '', 'unverified', ['a.js', 'b.js']],
    [
      'a program that holds it open',
      'helper &',
      program("file = open('b.js', 'a')", "file.write('late'); file.flush()"),
      'unverified',
      ['a.js', 'b.js'],
    ],
    [
      'a program that has written just as much',
      'helper &',
      program('', "with open('b.js', 'w') as file: file.write('late' * 50)"),
      'unverified',
      ['a.js', 'b.js'],
    ],
    [
      'a server that only logs',
      'helper >server.log &',
      program('', "print('up', flush=True)"),
      'verified',
      ['a.js', 'server.log'],
    ],
  ])('%s is told from the person', async (_, command, helper, verdict, changed) => {
    const box = sandbox({
      files: { 'a.js': '', 'b.js': '', 'mine.js': '' },
      homeFiles: { 'bin/helper': helper, 'bin/pytest': '#!/bin/sh\n' },
    });
    await box.tori(['trust', '--yes'], { reject: true });
    await box.run('mkfifo', [`${box.temp}/go`, `${box.temp}/stop`]);
    const agent = await startPuppet(box);
    const [run] = fs.readdirSync(`${box.home}/.local/state/tori/runs`);
    const env = { TORI_SESSION: run, PATH: `${box.home}/bin:${box.env.PATH}` };
    const reached = (name) => vi.waitFor(() => expect(box.exists(`${box.temp}/${name}`)).toBe(true), 30_000);

    await agent.prompt('go');
    await agent.shell('echo edit >a.js');
    await agent.call({ tool: 'shell', command }, async () => {
      await box.run('/bin/bash', ['-c', command], { env, stdout: 'ignore', stderr: 'ignore' });
      await reached('ready');
    });
    try {
      await agent.shell('pytest');
      // It is answered once the check's last snapshot has been taken.
      await agent.endTurn();
      box.write({ 'mine.js': 'by the person' });
    } finally {
      await fs.promises.writeFile(`${box.temp}/go`, '\n');
      await reached('done');
      await agent.endTurn().finally(() => fs.promises.writeFile(`${box.temp}/stop`, '\n'));
    }
    await agent.quit();

    expect((await box.json('review')).turns).toMatchObject([{ verdict, changed }]);
    await box.tori(['undo', '--yes'], { reject: true });
    expect(box.git('status', '--short')).toBe(' M mine.js\n');
  });
});

describe.runIf(process.platform === 'linux')('a program that ends just after a file has changed', () => {
  test.each([
    ['has written it', 'exec 3<&0; cat <&3 &', 'before', 100, true],
    ['has, though it ends while the changes are listed', 'exec 3<&0; cat <&3 &', 'meanwhile', 100, true],
    ['has, though tori took it in as its own child', 'exec cat', 'before', 100, true],
    ['has not, if it lived on for a second', 'exec 3<&0; cat <&3 &', 'before', 1000, false],
  ])('%s', async (_, line, ends, livesOn, isAuthor) => {
    const box = sandbox({ files: { 'b.js': '' } });
    const file = `${box.project}/b.js`;
    await box.run('mkfifo', [`${box.temp}/go`]);
    const go = fs.openSync(`${box.temp}/go`, 'r+');
    const input = fs.openSync(`${box.temp}/go`, 'r');
    const leftovers = new Leftovers(`SIGN=${box.root}`);
    leftovers.callStarted('1', [{ class: 'exec' }], true);
    const shell = spawn('/bin/sh', ['-c', line], { env: { SIGN: box.root }, stdio: [input, 'ignore', 'ignore'] });
    fs.closeSync(input);
    if (line.endsWith('&')) await once(shell, 'exit');
    const pids = allProcesses().flatMap(({ pid }) => (environmentOf(pid)?.includes(box.root) ? pid : []));

    // The clock is set by hand, so that no load can stretch the time between the write and the end.
    const changedAt = Math.floor(fs.statSync(file).ctimeMs);
    const clock = vi.spyOn(Date, 'now').mockReturnValue(changedAt - 1000);
    onTestFinished(() => clock.mockRestore());
    leftovers.callEnded('1');
    clock.mockReturnValue(changedAt + livesOn);
    await leftovers.authorsOf(async () => [], false);

    const end = async () => {
      fs.closeSync(go);
      await vi.waitFor(() => expect(pids.flatMap(lineage)).toEqual([]), 30_000);
    };
    if (ends === 'before') await end();
    const changed = async () => (ends === 'meanwhile' && (await end()), [file]);
    expect([...(await leftovers.authorsOf(changed, false))]).toEqual(isAuthor ? [['1', [file]]] : []);
  });
});
