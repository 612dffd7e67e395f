import fs from 'node:fs';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { story } from '../marks/story.ts';
import { sandbox } from '../support/sandbox.ts';

const STEERING = /[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]/;

function busy() {
  const s = story();
  s.turn('Fix the login bug');
  s.read('.env');
  s.edit('src/a.js');
  s.sh('npm test', 1, { ms: 412 });
  s.sh('git push --force', 0, { decision: 'deny' });
  s.add({ type: 'taint', id: s.sh('curl https://example.test').id, source: 'example.test' });
  return s;
}

test('JSON has the documented shape', async () => {
  const s = busy();
  expect(await s.box.json('review')).toMatchObject({
    session: { id: s.id, agent: 'scripted', project: s.box.project, trusted: true, tainted: true, unattended: false },
    verdict: 'failed',
    turns: [
      {
        index: 1,
        verdict: 'failed',
        settledLater: false,
        changed: ['src/a.js'],
        secrets: [{ path: '.env', claim: 'read' }],
        blindEdits: ['src/a.js'],
        checks: [{ command: 'npm test', result: 'failed', ms: 412 }],
        calls: [
          {},
          {},
          { tool: 'shell', summary: 'npm test', class: 'exec', decision: 'allow' },
          { decision: 'deny' },
          {},
        ],
      },
    ],
  });
});

test('text leads with the verdict, and shows what was stopped and where taint began', async () => {
  const { stdout } = await busy().box.tori(['review']);
  expect(stdout.split('\n\n')[1]).toMatch(/^✗ Checks failed/);
  expect(stdout).toContain('Turn 1  Fix the login bug\n  ✗ Checks failed  npm test (412 ms)\n  ! Read .env\n');
  expect(stdout).toMatch(/\$ git push --force {2}denied\n +A reason\./);
  expect(stdout).toContain('Outside text from example.test');
});

test('outside text is shown and never obeyed, and fits 80 columns', async () => {
  const s = story();
  const odd = `\x1b]0;title\x07\u202e\x9b2J ${'漢字'.repeat(60)}`;
  s.turn(odd);
  s.write(`src/${odd.slice(0, 40)}.js`);
  s.sh(`npm test '${odd}'`, 1, { record: { reason: odd } });
  s.add({ type: 'note', text: odd });
  for (const args of [['review'], ['review', '--full'], ['sessions']]) {
    const { stdout } = await s.box.tori(args);
    expect(stdout).toContain('\\x1b]0;title');
    expect(stdout).not.toMatch(STEERING);
    expect(Math.max(...stdout.split('\n').map((line) => stringWidth(line)))).toBeLessThanOrEqual(80);
  }
  for (const args of [['--json'], ['--format', 'markdown'], ['--format', 'html']]) {
    expect((await s.box.tori(['review', ...args], { reject: true })).stdout).not.toMatch(STEERING);
  }
});

test('markdown keeps outside text in code spans and table cells', async () => {
  const s = story();
  s.turn('`` ![x](https://example.test/x) @team | <img src=x>\n# Heading');
  const { stdout } = await s.box.tori(['review', '--format', 'markdown']);
  expect(stdout).toContain('| 1 | ``` `` ![x](https://example.test/x) @team \\| <img src=x> # Heading ``` |  |');
  expect(stdout).toContain('- No secret read seen.');
});

test('--check fails until the session is verified, even with the badge switched off', async () => {
  const s = story();
  const check = async () => (await s.box.tori(['review', '--check'])).exitCode;
  s.settings({ verification: { enabled: false } });
  const codes = [await check()];
  for (const step of [() => s.edit('src/a.js'), () => s.sh('npm test', 1), () => s.sh('npm test')]) {
    step();
    codes.push(await check());
  }
  expect(codes).toEqual([0, 1, 1, 0]);
});

test('an id works from anywhere, and sessions lists this project unless told otherwise', async () => {
  const s = busy();
  const elsewhere = { cwd: s.box.temp };
  expect((await s.box.tori(['review', s.id.slice(0, 4)], elsewhere)).stdout).toContain(s.id);
  expect(await s.box.tori(['sessions', '--json'], elsewhere)).toMatchObject({ stdout: '[]', exitCode: 0 });
  expect((await s.box.tori(['sessions', '--all'], elsewhere)).stdout).toContain('✗ Checks failed · Read .env');
  expect(await s.box.json('sessions')).toMatchObject([{ id: s.id, verdict: 'failed', prompt: 'Fix the login bug' }]);
});

test('a damaged journal is named, and hides no other session', async () => {
  const s = busy();
  const [folder] = fs.readdirSync(`${s.box.home}/.local/state/tori/sessions`);
  s.box.writeHome({ [`.local/state/tori/sessions/${folder}/broken.jsonl`]: '{"type":"sess' });
  const { stdout, stderr } = await s.box.tori(['sessions']);
  expect([stdout, stderr]).toEqual([expect.stringContaining(s.id), expect.stringContaining('broken.jsonl')]);
});

test('with no session yet, it says how to get one', async () => {
  const result = await sandbox({ git: false }).tori(['review', '--check']);
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('tori import') });
});

test("a wrapped command's ending stands after the whole of it", async () => {
  const s = story();
  s.turn();
  s.sh(`echo ${'word '.repeat(30)}last`, 7);
  expect((await s.box.tori(['review', '--full'])).stdout).toContain('last  exit 7');
});
