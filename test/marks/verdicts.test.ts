import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { story } from './story.ts';

/** `edit`, `next` for a new turn, and commands, of which those that start with `!` fail. */
function play(script, s = story()) {
  s.turn();
  for (const move of script) {
    if (move === 'edit') s.edit('src/a.js');
    else if (move === 'next') s.turn();
    else s.sh(move.replace(/^!/, ''), move.startsWith('!') ? 1 : 0);
  }
  return s;
}

const [V, F, U] = ['verified', 'failed', 'unverified'];

test.each([
  ['edit, npm test', [V]],
  ['edit, !pytest', [F]],
  ['edit, git stash -q && npm test && git stash pop', [U]],
  ['edit, git checkout main && npm test && git checkout -', [U]],
  ['edit, git stash && git stash pop && npm test', [V]],
  ['edit, git stash list && npm test && git stash drop', [V]],
  ['edit', [U]],
  ['npm test, edit', [U]],
  ['edit, !npm test, edit', [U]],
  ['edit, npm test | tail', [U]],
  ['edit, npm test, npm run lint | tail', [U]],
  ['npm test', [null]],
  ['!npm test', [null]],
  ['ls', [null]],
  ['edit, npm test, !npm test', [F]],
  ['edit, !npm test, npm run test', [V]],
  ['edit, !npm test, npm run lint', [F]],
  ['edit, !npm test, edit, npm run lint', [F]],
  ['edit, !npm test, npm test | tail', [F]],
  ['edit, !npm test, npm run test:unit', [F]],
  ['edit, !npm run lint && npm test, npm test', [F]],
  ['edit, !npm run lint && npm test, npm test, npm run lint', [V]],
  ['edit, !pytest -x, uv run pytest -q --tb short', [V]],
  ['edit, !pytest tests/a.py::one, pytest tests', [V]],
  ['edit, !pytest, pytest tests/a.py', [F]],
  ['edit, !pytest, pytest -k quick', [F]],
  ['edit, !go test ./pkg, go test ./...', [V]],
  ['edit, !cd src && npm test, npm test', [F]],
  ['edit, next, cargo test', [V, null]],
  ['edit, next, !cargo test', [F, null]],
  ['edit, next, edit, next, edit, cargo test', [V, V, V]],
  ['edit, next, cargo test, edit', [V, U]],
  ['edit, next, cargo test | tail', [U, null]],
  ['edit, next, cargo check, !cargo test', [F, null]],
  ['edit, cargo test, next, !cargo test', [V, null]],
  ['edit, next, cargo test, next, !cargo test', [V, null, null]],
  ['edit, !cargo test, next, edit, cargo test', [V, V]],
  ['edit, !cargo test, next, edit, cargo clippy', [F, V]],
  ['edit, next, !cargo test, next, cargo clippy, next, cargo test', [V, null, null, null]],
  ['!cargo test, next, edit, cargo clippy', [null, V]],
])('%s', (script, expected) => expect(play(script.split(', ')).verdicts()).toEqual(expected));

describe('what is code', () => {
  const verdictOf = (s, change) => (s.turn(), change(), s.last().verdict);

  test('docs, assets, notices, ignored files and files outside are not', () => {
    const s = story({ git: true, files: { '.gitignore': '.scribe/\nout\n' } });
    const files =
      `README.md a.MDX a.txt a.rst a.png a.svg a.pdf a.woff2 LICENSE LICENSE-MIT LICENSE-APACHE-2.0 CHANGELOG
      NOTICE docs/AUTHORS .scribe/plan.js out/a.js ~/notes.js ../project2/a.js .git/info/exclude`.split(/\s+/);
    expect(files.filter((file) => verdictOf(s, () => s.write(file)))).toEqual([]);
  });

  test('a code file named like a notice is, and so are deletions, moves and the edits of a subagent', () => {
    const s = story();
    const changes = [
      ...['license.rs', 'changelog-parser.js', 'LICENSE.py', 'Makefile'].map((file) => () => s.write(file)),
      () => s.remove('src/b.js'),
      () => s.move('src/a.js', 'a.txt'),
      () => s.edit('src/a.js', { record: { subagent: 'one' } }),
    ];
    expect(changes.map((change) => verdictOf(s, change))).toEqual(changes.map(() => U));
    expect(verdictOf(s, () => s.edit('src/a.js', { status: 'failed' }))).toBeNull();
  });

  test('a plan written after a passing test leaves the turn verified', () => {
    const s = play(['edit', 'npm test']);
    s.write('plan.md');
    expect(s.last()).toMatchObject({ verdict: V, changed: ['src/a.js', 'plan.md'] });
  });
});

describe('changes made by commands', () => {
  const changes = { 'src/b.js': 'modified' };

  test.each([
    ['sed -i s/b/c/ src/b.js', U],
    ['sed -i s/b/c/ src/b.js && npm test', V],
    ['npm test && sed -i s/b/c/ src/b.js', U],
    ['npm test && echo c > src/b.js', U],
    ['npm run build', V],
    ['npm test && git add -A && git commit -m done', V],
    ['set -o pipefail; npm test | tee src/b.js', V],
  ])('after a passing test, a change by %j leaves it %s', (command, expected) => {
    const s = play(['edit', 'npm test']);
    s.sh(command, 0, { changes });
    expect(s.last()).toMatchObject({ verdict: expected, changed: ['src/a.js', 'src/b.js'] });
  });

  test('a check that only wrote its own output earns no badge, nor does a command that wrote docs', () => {
    const s = story();
    s.sh('npm run build', 0, { changes });
    s.sh('./docs', 0, { changes: { 'api.md': 'added' } });
    expect(s.verdicts()).toEqual([null]);
  });

  test('a scratch file that comes and goes is no change, though a check that met it does not verify the rest', () => {
    const s = story();
    const scratch = () => {
      s.write('try.js', { changes: { 'try.js': 'added' } });
      s.sh('npm test');
      s.sh('rm try.js', 0, { changes: { 'try.js': 'deleted' } });
    };
    scratch();
    expect(s.last()).toMatchObject({ verdict: null, changed: [] });
    s.turn();
    s.edit('src/a.js');
    scratch();
    expect(s.last()).toMatchObject({ verdict: U, changed: ['src/a.js'] });
  });

  test('what a leftover process writes counts when it happens, unless it is a log', () => {
    const s = story();
    const { id } = s.sh('./watch &');
    const late = (file) =>
      s.add({
        type: 'change',
        id,
        before: 'gone',
        after: 'gone',
        late: true,
        files: [{ path: s.absolute(file), change: 'modified' }],
      });
    s.turn();
    s.edit('src/a.js');
    s.sh('npm test');
    late('watch.log');
    expect(s.verdicts()).toEqual([null, V]);
    late('src/b.js');
    expect(s.verdicts()).toEqual([null, U]);
  });

  test('a change that is recorded late is placed at its call', () => {
    const s = story();
    const { id } = s.sh('./generate');
    s.sh('npm test');
    s.turn();
    s.change(changes, id);
    expect(s.verdicts()).toEqual([V, null]);
  });
});

describe('overlapping calls', () => {
  test('a check that started before the last edit does not verify it', () => {
    const s = story();
    const check = s.sh('npm test', null, { status: 'background' });
    s.edit('src/a.js');
    check.end({ exit: 0 });
    expect(s.last()).toMatchObject({ verdict: U, checks: [{ result: 'passed' }] });
  });

  test('nor does one that edited first itself, when another edit fell within it', () => {
    const s = story();
    const line = s.sh('./generate && npm test', 0, { later: true });
    s.edit('src/a.js');
    line.end({ exit: 0 });
    s.change({ 'src/b.js': 'modified' }, line.id);
    expect(s.verdicts()).toEqual([U]);
  });

  test('a background check counts for its own turn when it ends in a later one', () => {
    const s = play(['edit']);
    const check = s.sh('npm test', null, { status: 'background' });
    play(['edit'], s);
    check.end({ exit: 1 });
    expect(s.json().turns).toMatchObject([{ verdict: F, settledLater: false }, { verdict: U }]);
  });

  test('an old failure that is reported after a newer pass changes nothing', () => {
    const s = story();
    const old = s.sh('npm test', null, { status: 'background' });
    s.edit('src/a.js');
    s.sh('npm test');
    old.end({ exit: 1 });
    expect(s.verdicts()).toEqual([V]);
  });

  test("a subagent's edit after the turn's end undoes its verdict", () => {
    const s = play(['edit', 'npm test']);
    s.add({ type: 'turn-end' });
    s.edit('src/b.js', { record: { subagent: 'one' } });
    expect(s.verdicts()).toEqual([U]);
  });
});

test('the badge names the check, and a settled turn says by what', () => {
  const s = play(['edit', 'next']);
  s.sh('pnpm exec tsc --noEmit', 0, { ms: 1500 });
  expect(s.json()).toMatchObject({ verdict: V, turns: [{ settledLater: true }, { settledLater: false }] });
  expect(s.review().turns[0].badges[0]).toMatchObject({
    text: 'Verified',
    detail: 'Checked in a later turn. tsc --noEmit (1.5 s) in turn 2',
  });
});

test("the session's verdict is its worst, and goes with the setting", () => {
  const s = play(['edit', 'npm test', 'next', 'edit', '!tsc', 'next', 'edit']);
  expect(s.json().verdict).toBe(F);
  s.settings({ verification: { enabled: false } });
  expect([s.json().verdict, ...s.verdicts()]).toEqual([null, null, null, null]);
});

test('any session is judged as by the rules applied from scratch, live and reopened alike', () => {
  const { box } = story();
  const moves = fc.constantFrom('edit', 'next', 'tsc', '!tsc', 'jest', '!jest', 'jest | tail');
  const property = fc.property(fc.array(moves, { maxLength: 24, size: 'max' }), (script) => {
    const s = play(script, story({ box }));
    const expected = judge(script);
    expect(s.verdicts()).toEqual(expected);
    const worst = expected.includes(F) ? 'Checks failed' : expected.includes(U) ? 'Unverified' : 'Verified';
    expect(s.live.summary().startsWith(worst)).toBe(expected.some(Boolean));
  });
  fc.assert(property, { seed: 2, numRuns: 150 });
});

/** The rules for calls that do not overlap, with no thought for cost. */
function judge(script) {
  const turns = script
    .join(',')
    .split('next')
    .map((turn) => turn.split(',').filter(Boolean));
  const seen = (moves) => moves.some((move) => move !== 'edit' && !move.includes('|'));
  const failing = (moves) => ['tsc', 'jest'].some((check) => moves.lastIndexOf(`!${check}`) > moves.lastIndexOf(check));
  return turns.map((moves, index) => {
    if (!moves.includes('edit')) return null;
    const after = moves.slice(moves.lastIndexOf('edit') + 1);
    let verdict = !seen(after) ? U : failing(moves) ? F : seen(after.slice(-1)) ? V : U;
    for (let later = index + 1; later < turns.length && verdict !== V; later++) {
      if (seen(turns[later])) verdict = failing(turns.slice(index, later + 1).flat()) ? F : V;
    }
    return verdict;
  });
}

test('the badges of a turn that was cut short show at the next end, once', () => {
  const s = play(['edit']);
  s.read('.env');
  s.add({ type: 'turn-end', interrupted: true });
  s.turn();
  s.turn('Typed while the agent worked');
  s.add({ type: 'turn-end' });
  expect(s.live.badges()).toMatch(/^Unverified.*\(turn 1\) · Read \.env \(turn 1\)/);
  s.turn();
  expect(s.live.badges()).toBeUndefined();
});
