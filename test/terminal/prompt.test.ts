import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { ARMED, buildHost, openHost, RAW, stateOf, until } from './support.ts';

beforeAll(buildHost);

const TITLE = 'tori: allow this shell call?';

/** An agent that records its input in `typed`, and prints whatever the test gives it. */
async function openAgent(first = '', options = {}) {
  const box = sandbox({ git: false, files: { first, typed: '' } });
  execFileSync('mkfifo', ['say'], { cwd: box.project });
  const say = fs.openSync(`${box.project}/say`, 'r+');
  const host = await openHost(box, `${RAW}; cat first; cat say & exec cat >> typed`, options);
  await (first ? host.waitFor('END') : host.waitFor('ready'));
  const typed = (wanted) => until(() => expect(box.read('typed')).toBe(wanted));
  const closed = () => host.waitFor((text) => !text.includes('tori: allow'));
  return { ...host, box, typed, closed, print: (bytes) => fs.writeSync(say, bytes) };
}

const FILLED = Array.from(
  { length: 24 },
  (_, row) => `\x1b[${row + 1}H\x1b[3${row % 8};1mrow ${row}\x1b[m 漢字 é \x1b[48;2;9;8;7;4m \x1b[K\x1b[m`,
).join('');
const INLINE = Array.from({ length: 40 }, (_, row) => `\x1b[3${row % 8}mline ${row}\x1b[m\r\n`).join('');

describe.each([
  ['an inline agent', `${INLINE}END`],
  [
    'an inline agent with modes and a scroll region',
    `${INLINE}\x1b[3;12r\x1b[?25l\x1b[?1002;2004h\x1b[4h\x1b[7;9H\x1b[1;38;5;99mEND`,
  ],
  ['an inline agent that has saved its cursor', `${INLINE}\x1b[5;5H\x1b[35m\x1b7\x1b[9;20H\x1b[32mEND`],
  ['a full-screen agent', `${INLINE}\x1b[?1049h${FILLED}\x1b[2;3H\x1b7\x1b[22;30H\x1b[7mEND`],
  ['a full-screen agent in origin mode', `\x1b[?1049h${FILLED}\x1b[4;20r\x1b[?6h\x1b[?7l\x1b[3;30HEND`],
  ['a full-screen agent about to wrap', `\x1b[?1049h${FILLED}\x1b[23;78HEND`],
])('over %s', (_name, first) => {
  test('the screen is left as it was, and what was printed meanwhile follows', async () => {
    const agent = await openAgent(first);
    const before = stateOf(agent);
    const saved = () => [agent.terminal._core.buffer.savedX, agent.terminal._core.buffer.savedY];
    const savedBefore = saved();
    void agent.ask();
    await agent.waitFor('Deny, with a note');
    expect(agent.text()).toContain('git push --force origin main');
    agent.send({ abort: 1 });
    await agent.closed();
    await until(() => expect(stateOf(agent)).toEqual(before));
    if (first.includes('\x1b7')) expect(saved()).toEqual(savedBefore);
    await until(() => expect(agent.answers()).toEqual([{ choice: 'deny' }]));

    void agent.ask();
    await agent.waitFor(TITLE);
    agent.print('meanwhile');
    await agent.waitFor(ARMED);
    expect(agent.text()).not.toContain('meanwhile');
    agent.type('\x1b');
    await agent.waitFor('meanwhile');
    await agent.typed('');
  });
});

test.each([
  ['an escape sequence', '\x1b[3', '1mred'],
  ['a title', '\x1b]0;ti', 'tle\x07\x1b[31mred'],
  ['a character', '\x1b[31m\xe2', '\x82\xacred'],
])('it opens in the middle of %s', async (_name, start, rest) => {
  const agent = await openAgent();
  agent.print(Buffer.from(`so far ${start}`, 'latin1'));
  await agent.waitFor('so far');
  void agent.ask();
  await agent.waitFor(TITLE);
  agent.print(Buffer.from(rest, 'latin1'));
  agent.type('\x03');
  expect(await agent.waitFor(/so far.*red/)).toBe(`ready\nso far ${start.includes('\xe2') ? '€' : ''}red`);
  expect(agent.terminal.buffer.active.getLine(1).getCell(8).getFgColor()).toBe(1);
});

test('questions wait in line, and each needs its own answer', async () => {
  const agent = await openAgent();
  const answers = [
    agent.ask({ what: 'first' }),
    agent.ask({ what: 'second', offers: ['untaint'] }),
    agent.ask({ what: 'third' }),
  ];
  await agent.waitFor('2 more waiting');
  await agent.choose('y');
  await agent.waitFor('clear the taint');
  await agent.choose('c');
  await agent.waitFor('third');
  await agent.choose('m');
  await agent.waitFor('Enter sends');
  agent.type('use a branchx\x7f \x1b[200~naïve\rone\x1b[201~\r');
  expect(await Promise.all(answers)).toEqual([
    { choice: 'once' },
    { choice: 'untaint' },
    { choice: 'deny', note: 'use a branch naïve one' },
  ]);
  await agent.closed();
  await agent.typed('');
  expect(agent.submits()).toBe(0);
});

test('typing and pastes go to the agent, and answer nothing', async () => {
  const agent = await openAgent();
  agent.type('\x1b[200~begun ');
  await agent.typed('\x1b[200~begun ');
  void agent.ask();
  await agent.waitFor(ARMED);
  let expected = '\x1b[200~begun ';
  // The agent never asked for bracketed pastes, so it gets none that only the prompt caused.
  for (const [keys, gets = keys] of [['y'], ['\r'], ['\x1b[201~'], ['y\r'], ['\x1b[200~y\r\x1b[201~', 'y\r']]) {
    agent.type(keys);
    await agent.typed((expected += gets));
  }
  await agent.waitFor(ARMED);
  agent.type('y');
  await agent.waitFor('> y');
  agent.type('es\r');
  await agent.typed(`${expected}yes\r`);
  expect(agent.answers()).toEqual([]);
});

test('the deadline passes, for a question in line too', async () => {
  const agent = await openAgent();
  const first = agent.ask();
  expect(await agent.ask({ deadlineMs: 50 })).toEqual({ choice: 'timeout' });
  await agent.choose('n');
  expect(await first).toEqual({ choice: 'deny' });
  expect(await agent.ask({ deadlineMs: 300 })).toEqual({ choice: 'timeout' });
  await agent.waitFor((text) => text === 'ready');
});

test('a resize reaches the prompt and the agent', async () => {
  const box = sandbox({ git: false, files: { FILLED } });
  const agent = await openHost(
    box,
    `printf '\\e[?1049h'; cat FILLED; trap 'printf "\\e[1;30H"; stty size' WINCH; printf END; while :; do sleep .02; done`,
  );
  await agent.waitFor('END');
  void agent.ask();
  await agent.waitFor(TITLE);
  agent.resize(132, 43);
  await agent.waitFor('─'.repeat(132));
  await agent.choose('y');
  const text = await agent.waitFor('43 132');
  expect(text.match(/row \d+/g)).toHaveLength(24);
  expect(text).not.toContain('─');
});

test('it steps aside for Ctrl-Z, and is back after fg', async () => {
  const agent = await openHost(sandbox({ git: false }), 'echo ready; exec cat', { viaShell: true });
  await agent.waitFor('ready');
  const answer = agent.ask();
  await agent.waitFor(TITLE);
  agent.type('\x1a');
  await agent.waitFor(/Stopped[^]*shell>/);
  agent.type('fg\r');
  await agent.choose('y');
  expect(await answer).toEqual({ choice: 'once' });
});

test("the agent's exit denies, and its last words are shown", async () => {
  const agent = await openHost(sandbox({ git: false }), `${RAW}; head -c1 >/dev/null; printf bye; exit 3`);
  await agent.waitFor('ready');
  void agent.ask();
  await agent.waitFor(TITLE);
  agent.type('q');
  expect(await agent.exited).toBe(3);
  expect(agent.text()).toBe('ready\nbye');
  await until(() => expect(agent.answers()).toEqual([{ choice: 'deny' }]));
});

test.each([
  ['is killed', (agent) => agent.kill('SIGKILL')],
  ['crashes', (agent) => agent.send({ crash: true })],
])('the prompt leaves the screen when tori %s', async (_name, end) => {
  const box = sandbox({ git: false });
  const agent = await openHost(box, 'echo $PPID > leader; echo ready; exec cat', { viaShell: true });
  await agent.waitFor('ready');
  void agent.ask();
  await agent.waitFor(TITLE);
  const host = Number(execFileSync('ps', ['-o', 'ppid=', '-p', box.read('leader').trim()]));
  end({ ...agent, kill: (signal) => process.kill(host, signal) });
  await until(() => expect(stateOf(agent)).toMatchObject({ type: 'normal', modes: { wraparoundMode: true } }));
  expect(stateOf(agent).cursor[2]).toBe(false);
});

test('inserted text is pasted and never submitted', async () => {
  const agent = await openAgent();
  agent.send({ insert: 'one\r\ntwo\x1b[201~\n' });
  await agent.typed('one two[201~ ');
  agent.print('\x1b[?2004hon');
  await agent.waitFor('on');
  agent.send({ insert: 'one\r\ntwo\x1b[201~\x03' });
  await agent.typed('one two[201~ \x1b[200~one\ntwo[201~\x1b[201~');
  expect(agent.submits()).toBe(0);
});

test('the rest of a note goes nowhere when its question is withdrawn', async () => {
  const agent = await openAgent();
  void agent.ask();
  await agent.choose('m');
  await agent.waitFor('Enter sends');
  agent.send({ abort: 1 });
  await agent.closed();
  agent.type('do not\rfor the agent');
  await agent.typed('for the agent');
});

test('a full screen is still repainted after a flood', async () => {
  const box = sandbox({ git: false, files: { FILLED } });
  const agent = await openHost(box, `printf '\\e[?1049h'; seq 500000; cat FILLED; printf END; exec cat`);
  await agent.waitFor('END');
  const before = stateOf(agent);
  void agent.ask();
  await agent.choose('n');
  await until(() => expect(stateOf(agent)).toEqual(before));
});
