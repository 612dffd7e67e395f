// How soon the screens appear and answer a key, timed through a real PTY. Needs a build.
import { setTimeout as pause } from 'node:timers/promises';
import pty from 'node-pty';
import { createSandbox, TORI } from '../test/support/sandbox.ts';
import { longSession } from '../test/tui/long-session.ts';
import { median, percentile, race, report } from './measure.ts';

const FRAME_END = '\x1b[?2026l';
const KEY_MS = 30;

const box = createSandbox();
process.env.HOME = box.home;
delete process.env.XDG_CONFIG_HOME;
delete process.env.XDG_STATE_HOME;

function start(args: string[], [cols, rows] = [80, 24]) {
  const began = performance.now();
  const child = pty.spawn(process.execPath, args, { cols, rows, cwd: box.project, env: box.env });
  const exited = new Promise<number>((resolve) => child.onExit(() => resolve(performance.now() - began)));
  /** When the first whole frame from now on that holds `text` has come. */
  const frameWith = (text: string) =>
    new Promise<number>((resolve, reject) => {
      let seen = '';
      const listener = child.onData((data) => {
        seen += data;
        if (!seen.includes(text) || !seen.includes(FRAME_END, seen.indexOf(text))) return;
        listener.dispose();
        resolve(performance.now());
      });
      void exited.then(() => reject(new Error(`Never saw "${text}" in:\n${seen}`)));
    });
  return { began, child, exited, frameWith };
}

async function firstScreen(args: string[], text: string, keys = ''): Promise<number> {
  const { began, child, exited, frameWith } = start([TORI, ...args]);
  if (keys) void frameWith('quit').then(() => child.write(keys));
  const shown = await frameWith(text);
  child.kill();
  await exited;
  return shown - began;
}

/** Each key's time, for a person who opens the screen, looks at it, and presses `setUp` and then `keys`. */
async function keyTimes(args: string[], size: [number, number], setUp: string, keys: string): Promise<number[]> {
  const { child, exited, frameWith } = start([TORI, ...args], size);
  await frameWith('quit');
  child.write(setUp);
  await pause(1500);
  const times: number[] = [];
  for (const key of keys) {
    const [began, shown] = [performance.now(), frameWith('')];
    child.write(key);
    times.push((await shown) - began);
    await pause(30);
  }
  child.kill();
  await exited;
  return times;
}

try {
  const oneTurn = longSession(box, 10_000, { perTurn: 10_000 });
  for (let n = 0; n < 1998; n++) longSession(box, 8);
  longSession(box, 10_000);
  const first = await race(9, {
    node: () => start(['-e', '0']).exited,
    review: () => firstScreen(['review'], 'Step 500'),
    verdict: () => firstScreen(['review'], '10000 calls'),
    ready: () => firstScreen(['review'], 'Keys', '?'),
    sessions: () => firstScreen([], '1 of 2000'),
  });
  report('First screen of 10,000 calls among 2,000 sessions', first.review, '`node -e 0`', first.node, 5);
  report('The same, until every turn is judged', first.verdict, '`node -e 0`', first.node);
  report('The same, until a key pressed at once is answered', first.ready, '`node -e 0`', first.node);
  report('First screen of the list of 2,000 sessions', first.sessions, '`node -e 0`', first.node, 5);

  const moving = 'k'.repeat(30) + 'b'.repeat(10);
  const lists = {
    '500 turns': [['review'], 'G'],
    '10,000 calls': [['review', oneTurn], '2G'],
    '2,000 sessions': [[], 'G'],
  };
  for (const size of [
    [80, 24],
    [200, 50],
  ] as [number, number][]) {
    for (const [name, [args, setUp]] of Object.entries(lists)) {
      const times = await keyTimes(args, size, setUp, moving);
      const measure = `A key among ${name} at ${size.join('x')}, 95th percentile (median ${median(times).toFixed(1)} ms)`;
      report(measure, percentile(times, 0.95), 'the limit', KEY_MS, 1);
    }
  }
} finally {
  box.remove();
}
