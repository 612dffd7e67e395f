import { expect, test } from 'vitest';
import { watchMarks } from '../../lib/review/live.ts';
import { story } from '../marks/story.ts';

test("a turn's badges are one line that names the check", () => {
  const s = story();
  expect(s.live.badges()).toBeUndefined();
  s.turn();
  s.read('.env');
  s.edit('src/a.js');
  s.sh('npm test', 1, { ms: 412 });
  expect(s.live.badges()).toBe('Checks failed: npm test (412 ms) · Read .env · Edited without reading: src/a.js');
  s.add({ type: 'turn-end' });
  s.turn();
  expect(s.live.badges()).toBeUndefined();
  s.edit('src/a.js');
  s.sh('npm test | tail');
  expect(s.live.badges()).toBe('Unverified: npm test ran, exit not seen');
});

test('a resumed session settles the turns from before, and says so once', () => {
  const s = story();
  s.turn();
  s.write('src/c.js');
  const resumed = watchMarks([...s.records]);
  const from = s.records.length;
  s.add({ type: 'run', limits: [] });
  s.turn();
  s.sh('cargo test', 0, { ms: 2000 });
  s.records.slice(from).forEach(resumed.add);
  expect(resumed.badges()).toBe('Checked in a later turn: turn 1 Verified, cargo test (2.0 s)');
  resumed.add({ type: 'turn-end', at: 1 });
  resumed.add({ type: 'turn', at: 1, prompt: '' });
  expect(resumed.badges()).toBeUndefined();
});

test('a check that settles an earlier turn and verifies its own is named once', () => {
  const s = story();
  s.turn();
  s.write('src/a.js');
  s.add({ type: 'turn-end' });
  s.turn();
  s.write('src/a.js');
  s.sh('cargo test', 0, { ms: 2000 });
  expect(s.live.badges()).toBe('Verified: cargo test (2.0 s) · Checked in a later turn: turn 1 Verified');
});

test('the summary has the marks, the declined calls and the way to the review', () => {
  const s = story();
  s.turn();
  s.edit('src/\x1b[2J.js');
  s.sh('git push', 0, { decision: 'deny', record: { declined: true } });
  s.turn();
  s.sh('cat .env');
  expect(s.live.summary().split('\n')).toEqual([
    'Unverified: 1 turn · Command named .env',
    '1 call declined with nobody there to ask: git push',
    `2 turns, 3 calls. To see them: tori review ${s.id}`,
  ]);
});

test('a file name cannot steer the terminal', () => {
  const s = story({ files: { '\x1b[2J.pem': 'x' } });
  s.read('\x1b[2J.pem');
  expect(s.live.badges()).toBe('Read \\x1b[2J.pem');
});
