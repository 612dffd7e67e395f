import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MARKER_FD } from '../../lib/observe/hookless/start.ts';
import { sandbox, TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';
import { isRunning, openShell, RAW, stateOf, until } from './support.ts';

function trusted(options = {}) {
  const box = sandbox(options);
  execFileSync(TORI, ['trust', '--yes'], { cwd: box.project, env: box.env, stdio: 'pipe' });
  return box;
}

const WRAP = `'${TORI}' wrap --auto`;

function wrap(script, options = {}, box = trusted()) {
  box.write({ 'agent.sh': script });
  return { box, ...openScreen(box, TORI, ['wrap', '--auto', 'bash', 'agent.sh'], options) };
}

/** Types a line into an interactive bash, in a project whose agent.sh is the script. */
async function inShell(script, line = `${WRAP} bash agent.sh`, env = {}) {
  const box = trusted({ files: { 'agent.sh': script } });
  const shell = await openShell(box, { env });
  shell.type(`${line}\r`);
  return { box, ...shell };
}

describe('bytes', () => {
  test('all of a large output arrives unchanged, though the agent exits at once', async () => {
    const box = trusted();
    const data = Buffer.from(Array.from({ length: 60_000 }, (_, line) => `${line} € \x1b[1mb\x1b[m\n\r`).join(''));
    fs.writeFileSync(`${box.temp}/data`, Buffer.concat([data, Buffer.from([0xff, 0xe2])]));
    // The shell outlives tori, so that the test's own PTY loses nothing.
    const shell = await openShell(box);
    shell.type(`${WRAP} sh -c 'stty -opost; cat $TMPDIR/data'; echo "status $?"\r`);
    await shell.waitFor('status 0');
    expect(shell.bytes().includes(fs.readFileSync(`${box.temp}/data`))).toBe(true);
  });

  test('a 1 MB paste reaches a slow reader exactly, as does a character in two parts', async () => {
    const paste = Buffer.from(`\x1b[200~${'€ line\r'.repeat(120_000)}\x1b[201~`);
    const agent = wrap(`${RAW}; head -c1 > got; echo one; sleep .2; head -c ${paste.length + 2} >> got`);
    await agent.waitFor('ready');
    agent.type(Buffer.from([0xe2]));
    await agent.waitFor('one');
    agent.type(Buffer.concat([Buffer.from([0x82, 0xac]), paste]));
    expect(await agent.exited).toBe(0);
    const hash = (data) => createHash('sha1').update(data).digest('hex');
    expect(hash(agent.box.read('got'))).toBe(hash(`€${paste}`));
  });

  test('the clipboard can be set but not read', async () => {
    const agent = await inShell(`printf 'a\\e]52;c;aGk=\\ab\\e]5'; sleep .05; printf '2;c;?\\e\\\\c-done'`);
    await agent.waitFor('-done');
    expect(agent.bytes().toString()).toContain('a\x1b]52;c;aGk=\x07bc-done');
  });
});

test('the agent has the settings, size, variables and descriptors that it would have without tori', async () => {
  const probe = `{ stty -g; stty size; ls /dev/fd/; echo $0 "$@"; grep -s ^Sig[BI] /proc/self/status; } > $1; printf 'a\\nb\\n'`;
  const environment = "env -u SHLVL -u PWD 'odd.name=a b' 'PS1=$ x' IFS=: COLUMNS=7";
  const line = `stty erase ^H -ixon; sh agent.sh one; ${WRAP} sh agent.sh two; ${environment} ${WRAP} env; echo "status $?"`;
  const agent = await inShell(probe, line, { TERM: 'vt220', TMUX: 'kept' });
  const lines = (await agent.waitFor('status 0')).split('\n');
  // A program without hooks is given one descriptor on purpose, which marks its shells.
  expect(agent.box.read('two').replace(`\n${MARKER_FD}\n`, '\n')).toBe(agent.box.read('one').replace('one', 'two'));
  expect(lines).toEqual(
    expect.arrayContaining(['odd.name=a b', 'PS1=$ x', 'IFS=:', 'COLUMNS=7', 'TERM=vt220', 'TMUX=kept']),
  );
  expect(lines.filter((entry) => /^(PWD=|TORI_CARRIED)/.test(entry))).toEqual([]);
  expect(
    agent
      .bytes()
      .toString()
      .match(/a\r\nb\r\n/g),
  ).toHaveLength(2);
});

describe('exits', () => {
  test.each([
    ['exit 7', 7],
    ['exit 148', 148],
    ['kill -TERM $$', 143],
    ['kill -INT $$', 130],
    ['kill -KILL $$', 137],
  ])('%s gives %i, and no message from the shell in between', async (script, status) => {
    const agent = wrap(script);
    expect(await agent.exited).toBe(status);
    expect(agent.text()).not.toMatch(/Terminated|Killed/);
  });

  test('a process left behind neither delays the exit nor dies of it', async () => {
    const agent = wrap('nohup sleep 100 2>/dev/null >/dev/tty & echo $! > pid; sleep .1');
    expect(await agent.exited).toBe(0);
    const pid = Number(agent.box.read('pid'));
    expect(isRunning(pid)).toBe(true);
    process.kill(pid);
  });

  test.each(['SIGTERM', 'SIGHUP', 'SIGINT'])('%s to tori goes to the agent', async (signal) => {
    const agent = wrap(`trap 'exit 9' ${signal}; echo ready; while :; do sleep .05; done`);
    await agent.waitFor('ready');
    agent.kill(signal);
    expect(await agent.exited).toBe(9);
  });

  const MODES = '\\e[>1u\\e[?1049h\\e[>3u\\e[>4;2m\\e[?1;1003;1004;1006;2004h\\e[?25l\\e[2;9r\\e=\\e[31m';

  test.each([
    ['the agent is killed', 'kill -KILL $$'],
    ['tori is killed', `trap '' HUP TERM; read -rn1; kill -KILL $(ps -o ppid= -p $PPID); exec sleep 100`],
  ])('the terminal is restored, and no agent is left, when %s', async (_name, end) => {
    const box = trusted({ files: { 'agent.sh': `echo $$ > pid; stty raw; printf '${MODES}ready'; ${end}` } });
    const shell = await openShell(box, { env: { TERM: 'dumb' } });
    const { modes, region, pen } = stateOf(shell);
    shell.type(`stty -g > before; ${WRAP} bash agent.sh; echo $? > status; stty -g > after\r`);
    await until(() => expect(shell.bytes().includes('mready')).toBe(true));
    shell.type(' ');
    await until(() => expect(box.read('after')).toBe(box.read('before')));
    await until(() => expect(stateOf(shell)).toMatchObject({ type: 'normal', modes, region, pen }));
    expect(box.read('status')).toBe('137\n');
    expect(shell.bytes().toString()).toMatch(/\[<1u.\[\?1049l.\[<1u.*\[\?25h.*\[>4m/);
    await until(() => expect(isRunning(Number(box.read('pid')))).toBe(false));
  });
});

describe('job control', () => {
  const ECHO = 'while :; do read -r word && echo "got $word at $(stty size)"; done';

  test.each([
    ['Ctrl-Z', `echo ready; ${ECHO}`, '\x1a'],
    ['an agent that stops its group', `echo ready; read -r; kill -TSTP 0; ${ECHO}`, '\r'],
    ['an agent that stops itself outright', `echo ready; read -r; kill -STOP $$; ${ECHO}`, '\r'],
  ])('%s stops tori too, and fg brings the new size', async (_name, script, key) => {
    const shell = await inShell(script);
    await shell.waitFor('ready');
    shell.type(key);
    await shell.waitFor(/Stopped[^]*shell>/);
    shell.resize(132, 43);
    shell.type('fg\r');
    await shell.waitFor(/fg\n.*agent.sh/);
    shell.type('hello\r');
    await shell.waitFor('got hello at 43 132');
    shell.type('\x1a');
    await shell.waitFor(/Stopped[^]*Stopped[^]*shell>/);
    shell.type('kill %1; while kill -0 %1; do sleep .05; done 2>&-; echo "gone $?"\r');
    await shell.waitFor('gone 0');
  });

  test('a full screen goes away while stopped, and comes back', async () => {
    const shell = await inShell(`printf '\\e[?1049h\\e[?1000h\\e[5;5H\\e[32mfull screen'; exec cat`);
    await shell.waitFor('full screen');
    shell.type('\x1a');
    await shell.waitFor(/Stopped[^]*shell>/);
    expect(stateOf(shell)).toMatchObject({ type: 'normal', modes: { mouseTrackingMode: 'none' } });
    shell.type('fg\r');
    await shell.waitFor('full screen');
    expect(stateOf(shell)).toMatchObject({ type: 'alternate', modes: { mouseTrackingMode: 'vt200' } });
  });

  test('Ctrl-C interrupts the agent', async () => {
    const shell = await inShell('echo ready; exec cat', `${WRAP} bash agent.sh; echo "status $?"`);
    await shell.waitFor('ready');
    shell.type('\x03');
    await shell.waitFor('status 130');
  });

  test('a background job runs on, and leaves the keyboard to the shell until fg', async () => {
    const shell = await inShell(`echo ready; ${ECHO}`, `${WRAP} bash agent.sh &`);
    await shell.waitFor('ready');
    shell.type('echo $((6 * 7)); jobs\r');
    await shell.waitFor(/42\n.*Running/);
    shell.type('fg\r');
    await shell.waitFor(/fg\n.*agent.sh/);
    shell.type('hello\r');
    await shell.waitFor('got hello');
  });
});

describe('redirected streams stay what they were', () => {
  const PROBE = `for fd in 0 1 2; do [ -t $fd ] && kinds+=t || kinds+=-; done; echo $kinds > kinds; echo out; echo err >&2`;

  test.each([
    ['echo in | %s', '-tt'],
    ['%s | cat', 't-t'],
    ['%s 2> errors', 'tt-'],
  ])('%s', async (line, kinds) => {
    const shell = await inShell(PROBE, `${line.replace('%s', `${WRAP} bash agent.sh`)}; echo "status $?"`);
    const text = await shell.waitFor('status 0');
    expect(shell.box.read('kinds')).toBe(`${kinds}\n`);
    expect(text).toMatch(/^out$/m);
    expect(kinds.endsWith('t') ? text : shell.box.read('errors')).toMatch(/^err$/m);
  });

  test('with stdin piped, keys still reach /dev/tty and the clipboard is still guarded', async () => {
    const script = `read -r piped; printf '\\e]52;c;?\\aready\\n'; read -r typed < /dev/tty; echo "$piped+$typed+$(cat $1)"`;
    const shell = await inShell(script, `echo one | ${WRAP} bash agent.sh /dev/fd/12 12< <(echo three)`);
    await shell.waitFor('ready');
    shell.type('two\r');
    await shell.waitFor('one+two+three');
    expect(shell.bytes().includes(']52')).toBe(false);
  });
});

describe('without a terminal', () => {
  test("stdout carries only the agent's bytes", async () => {
    const input = 'a\nb\r\n\x1b]52;c;?\x07';
    const result = await trusted().tori(['wrap', '--auto', 'sh', '-c', 'cat; exit 5'], { input });
    expect(result).toMatchObject({ stdout: input, exitCode: 5 });
  });

  test('a signal arrives once, whether it was sent to tori or to its group', async () => {
    const box = trusted({ files: { log: '' } });
    const script = `const log = (word) => fs.appendFileSync('log', word); setInterval(() => {}, 1000);
      process.on('SIGINT', () => log('i')).on('SIGUSR2', () => log('u')); log('r')`;
    const tori = box.tori(['wrap', '--auto', 'node', '-e', script], { detached: true });
    const logged = (text) => until(() => expect(box.read('log')).toBe(text));
    await logged('r');
    process.kill(tori.pid, 'SIGINT');
    await logged('ri');
    process.kill(-tori.pid, 'SIGINT');
    await logged('rii');
    process.kill(tori.pid, 'SIGUSR2');
    await logged('riiu');
    process.kill(tori.pid, 'SIGTERM');
    expect((await tori).exitCode).toBe(143);
  });

  test('the agent does not outlive a killed tori', async () => {
    const box = trusted();
    await box.tori([
      'wrap',
      '--auto',
      'sh',
      '-c',
      `trap '' TERM; echo $$ > pid; sleep .3; kill -KILL $PPID; exec sleep 100`,
    ]);
    await until(() => expect(isRunning(Number(box.read('pid')))).toBe(false));
  });

  test.each([
    ['no-such-agent', 127, 'is not on PATH'],
    ['./missing', 127, 'does not exist'],
    ['./plain', 126, 'is not executable'],
    ['./folder', 126, 'is a folder'],
    ['./crlf', 126, 'needs /bin/sh\\r'],
  ])('%s exits %i', async (program, exitCode, message) => {
    const box = trusted({ files: { plain: 'echo', 'folder/file': '', crlf: '#!/bin/sh\r\necho\r\n' } });
    expect(await box.tori(['wrap', '--auto', program])).toMatchObject({
      exitCode,
      stderr: expect.stringContaining(message),
    });
  });
});
