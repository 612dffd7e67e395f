import { describe, expect, test } from 'vitest';
import { story } from './story.ts';

/** The results of the checks in each command line, all played in one sandbox. */
const resultsOf = (s, command, exit = 0, options = {}) => {
  s.turn();
  s.sh(command, exit, options);
  return s.last().checks.map((check) => check.result);
};
const lines = (text) => text.split(/\s*[\n,]\s*/).filter(Boolean);
const counted = (s, commands) => commands.filter((command) => resultsOf(s, command).length > 0);

describe('what counts as a check', () => {
  test('the built-in list, with anything after an entry and through wrappers', () => {
    const commands = lines(`
      cargo test, cargo check, cargo clippy, cargo build, cargo nextest run, cargo test --workspace, cargo test list
      npm test, npm run test, npm run lint, npm run build, npm run typecheck, npm run check, npm run test:unit
      pnpm test, pnpm lint, pnpm build, pnpm typecheck, pnpm check, pnpm test:unit, pnpm run test
      yarn test, yarn lint, yarn build, yarn typecheck, yarn check, yarn jest, yarn workspace web test
      bun test, bun run lint, bun run build, bun run typecheck, bun run check
      tsc, vitest, jest, eslint ., pytest, pytest -v, mypy src, ruff check, go test ./..., go vet
      make test, make check, gradle test, ./gradlew test, swift test
      CI=1 npm test, export CI=1 && npm test, cd src && npm test, env CI=1 npm test, time npm test, nice npm test
      npx vitest run, bunx tsc, pnpm exec tsc --noEmit, pnpm dlx eslint ., npx vitest@3, node_modules/.bin/jest
      uv run pytest -q, poetry run pytest, python -m pytest, timeout 600 cargo test, bash -c "npm test"
      make -j4 test, make -j 4 check, npm run -s lint, pnpm --filter web test, cargo +nightly test, npm --prefix src test`);
    expect(counted(story(), commands)).toEqual(commands);
  });

  test('not look-alikes, runs that check nothing, or checks of another project', () => {
    const s = story({ git: true, files: { '.gitignore': 'vendor\n' } });
    s.box.write({ 'vendor/lib/.git/HEAD': 'ref: refs/heads/main\n' });
    const commands = lines(`
      pnpm testing, npm install, echo npm test, cargo fmt, make, test -f x, git commit -m "npm test", which pytest
      npm run lint --if-present, tsc --version, tsc -v, jest -v, pytest --help, npm test -- --help, pytest --collect-only, pytest --co -q
      jest --listTests, vitest list, cargo test --no-run, cargo nextest list, go test -list ., make -n test, tsc --init
      ruff format, ruff format --check ., cd ~ && npm test, make -C ../other test, npm --prefix /opt/x test
      pytest ../other/tests, cargo test --manifest-path ../other/Cargo.toml, cd vendor/lib && npm test`);
    expect(counted(s, commands)).toEqual([]);
  });

  test("a project's list replaces the built-in one, for old turns and for the next live one", () => {
    const s = story();
    s.turn();
    s.edit('src/a.js');
    s.sh('just ci');
    expect(s.verdicts()).toEqual(['unverified']);
    const list = ['just ci', './scripts/test', 'python -m unittest', 'ruff format --check'];
    s.settings({ verification: { commands: { [s.box.project]: list } } });
    expect(s.verdicts()).toEqual(['verified']);
    const own = ['just ci', 'cd src && ../scripts/test', 'python -m unittest -v', 'ruff format --check .'];
    expect(counted(s, [...own, 'npm test', 'test -f x', './other/test'])).toEqual(own);
    expect(s.live.isCheck({ words: ['just', 'ci'], wrappers: [], cwd: s.box.project })).toBe(true);
  });

  test("a nested folder's list wins there", () => {
    const s = story();
    s.settings({ verification: { commands: { [s.box.project]: ['just ci'], [s.absolute('src')]: ['tox'] } } });
    expect(counted(s, ['tox', 'just ci', 'cd src && tox', 'cd src && just ci'])).toEqual(['just ci', 'cd src && tox']);
  });

  test('a list that the repository proposes counts for nothing until it is accepted', () => {
    const s = story({ files: { '.tori/project.json': { verification: { commands: ['true'] } } } });
    expect(counted(s, ['true', 'npm test'])).toEqual(['npm test']);
  });
});

describe('whose exit it was', () => {
  test.each([
    ['npm test', 0, ['passed']],
    ['npm test', 1, ['failed']],
    ['npm test', null, ['unseen']],
    ['cargo test | tail', 0, ['unseen']],
    ['npm test 2>&1 | tail -5', 0, ['unseen']],
    ['pnpm test || true', 0, ['unseen']],
    ['npm test; echo ok', 0, ['unseen']],
    ['npm test &', 0, ['unseen']],
    ['set -o pipefail; npm test | tail', 0, ['passed']],
    ['set -o pipefail; npm test | grep ok', 1, ['unseen']],
    ['cd app && cargo test', 0, ['passed']],
    ['cd app && export A=1 && cargo test', 101, ['failed']],
    ['cargo fmt && cargo test', 0, ['passed']],
    ['pnpm install && pnpm test', 1, ['unseen']],
    ['pnpm install; pnpm test', 1, ['failed']],
    ['npm run lint && npm test', 0, ['passed', 'passed']],
    ['timeout 5 cargo test', 124, ['unseen']],
    ['timeout 5 cargo test', 101, ['failed']],
    ['bash -c "cd src && npm test"', 1, ['failed']],
    ['npm test', 130, ['unseen']],
    ['cd "$SOMEWHERE_UNSET/$(date)" && npm test', 0, ['unseen']],
  ])('%j with exit %s', (command, exit, expected) => expect(resultsOf(story(), command, exit)).toEqual(expected));

  test('an interrupted or background check was not seen to end, and a rejected one never ran', () => {
    const s = story();
    expect(resultsOf(s, 'npm test', null, { status: 'interrupted' })).toEqual(['unseen']);
    expect(resultsOf(s, 'npm test', null, { status: 'background' })).toEqual(['unseen']);
    expect(resultsOf(s, 'npm test', null, { status: 'rejected' })).toEqual([]);
    expect(resultsOf(s, 'npm test', 0, { decision: 'ask', later: true })).toEqual([]);
  });

  test('a failed chain is named whole', () => {
    const s = story();
    s.sh('npm run lint && npm test', 1, { ms: 412 });
    expect(s.last().checks).toMatchObject([{ command: 'npm run lint && npm test', result: 'failed', ms: 412 }]);
  });

  test("the check's own exit wins where it was seen", () => {
    const s = story();
    expect(resultsOf(s, 'npm test | tail', 0, { exits: [1, null] })).toEqual(['failed']);
    expect(resultsOf(s, 'npm test | grep FAIL', 1, { exits: [0, null] })).toEqual(['passed']);
    expect(resultsOf(s, 'npm run lint && npm test', 1, { exits: [1, null] })).toEqual(['failed']);
    expect(resultsOf(s, 'npm run lint && npm test', 1, { exits: [0, null] })).toEqual(['passed', 'failed']);
  });

  test('a later report adds exits and erases none', () => {
    const s = story();
    const call = s.sh('npm test | tail; tsc &', 0, { exits: [0, null, null] });
    call.end({ exit: 0, exits: [null, null, 2] });
    call.end({ exit: 0 });
    expect(s.last().checks.map((check) => check.result)).toEqual(['passed', 'failed']);
  });
});
