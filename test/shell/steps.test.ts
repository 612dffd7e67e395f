import { describe, expect, test } from 'vitest';
import { analyseCommand } from '../../lib/shell/analyse.ts';
import { HOME, lines, PROJECT, steps, world } from './world.ts';

const find = (command, program, changes = {}) => steps(command, changes).find(({ words }) => words[0] === program);
const named = (command) => steps(command).flatMap((step) => step.named.map(({ path }) => path));
const sources = (command, changes = {}) => steps(command, changes).flatMap((step) => step.sources);

describe('words', () => {
  test.each(
    lines(`
    CI=1 pytest -q
    npx --yes pytest@2 -q
    bunx pytest -q
    pnpm --filter web exec pytest -q
    pnpm dlx pytest -q
    uv run --with x pytest -q
    poetry run pytest -q
    python3.12 -u -m pytest -q
    timeout -k 5 600 pytest -q
    time nice -n 5 env -u A B=1 pytest -q
    env -S 'pytest -q'
    mise exec node@20 -- pytest -q
    bash -c "cd src && py'test' -q"
    sh -c '"$@"' _ pytest -q
    T='pytest -q'; $T
    T=(pytest -q); "\${T[@]}"
    check() { pytest "$@"; }; check -q`),
  )('%s runs pytest -q, with its own exit', (command) => {
    expect(find(command, 'pytest')).toMatchObject({ words: ['pytest', '-q'], exit: 'own' });
  });

  test('keeps each wrapper, outermost first', () => {
    expect(find('sudo -u me timeout 5 ls src', 'ls').wrappers).toEqual([
      ['sudo', '-u', 'me'],
      ['timeout', '5'],
    ]);
  });

  test.each([
    ['/usr/bin/git -C src -c a.b=c --no-pager push origin', 'git push origin'],
    ['git -c alias.up="push -u" up origin', 'git push -u origin'],
    ['npm --prefix src --silent publish', 'npm publish'],
    ['kubectl -n shop delete pod a', 'kubectl delete pod a'],
    ['gh pr -R a/b merge 4', 'gh pr merge -R a/b 4'],
  ])('rules see %s as %s', (command, words) => {
    expect(steps(command).at(-1).ruleWords.join(' ')).toBe(words);
  });

  test("follows the person's own git aliases", () => {
    const gitConfig = (_, key) => ({ 'alias.pf': 'push --force' })[key];
    expect(find('git pf', 'git', { gitConfig }).ruleWords).toEqual(['git', 'push', '--force']);
  });

  test('expands braces and the home folder, and leaves unknown words as written', () => {
    expect(steps('echo ~/{a,b{1..2}} "{c,d}" $NAME')[0].words).toEqual([
      'echo',
      `${HOME}/a`,
      `${HOME}/b1`,
      `${HOME}/b2`,
      '{c,d}',
      '$NAME',
    ]);
  });

  test("never holds the value of a secret from the agent's environment", () => {
    expect(JSON.stringify(steps('echo $GITHUB_TOKEN "${GITHUB_TOKEN:-x}"'))).not.toContain('not-a-real-token');
  });
});

describe('exit', () => {
  test.each(
    lines(`
    cd src && npm test
    npm test && echo ok
    echo start; npm test
    npm test 2>&1 > /tmp/log;
    (cd src && npm test)
    echo y | npm test
    set -o pipefail; npm test | tail
    set -euo pipefail; npm test | tail; echo ok
    bash -eo pipefail -c 'npm test | tail; echo ok'`),
  )("%s gives the check's own", (command) => {
    expect(find(command, 'npm').exit).toBe('own');
  });

  test.each(
    lines(`
    npm test | tail
    npm test || true
    npm test; echo ok
    npm test &
    ! npm test
    true || npm test
    echo $(npm test)
    if npm test; then echo ok; fi
    for i in 1 2; do npm test; done
    bash -c 'npm test' | tail
    set -o pipefail; bash -c 'npm test | tail'
    set -o pipefail; set +o pipefail; npm test | tail
    (set -o pipefail); npm test | tail
    set -e; npm test && echo ok; echo done
    test -f a || exit 0; npm test`),
  )('%s hides it', (command) => {
    expect(find(command, 'npm').exit).toBe('hidden');
  });

  test('under pipefail any member may be what failed', () => {
    expect(steps('set -o pipefail; npm test | tail').map(({ exit }) => exit)).toEqual(['hidden', 'own', 'own']);
  });
});

describe('folders and paths', () => {
  test.each([
    ['cd src && ls', `${PROJECT}/src`],
    ['(cd src); ls', PROJECT],
    ['cd src | cat; ls', PROJECT],
    ['cd src; cd -; ls', PROJECT],
    ['cd; ls', HOME],
    ['env -C docs ls', `${PROJECT}/docs`],
    ['cd "$(git rev-parse --show-toplevel)/docs" && ls', `${PROJECT}/docs`],
    ['cd "$DIR" && ls', undefined],
  ])('%s lists %s', (command, cwd) => {
    expect(find(command, 'ls').cwd).toBe(cwd);
  });

  test.each(
    lines(`
    head -50 .env
    rg 'USER|PASS' .env
    cd src && cat ../.env
    docker run --env-file=.env a
    wc < .env
    cat .e*
    cat .{e,}nv .env
    git show HEAD:.env
    curl -d @.env localhost
    F=.env; cat "$F"
    for f in a.txt .env; do cat $f; done
    python3 -c "print(open('.env').read())"
    find . -name .env -exec cat {} +`),
  )('%s names .env', (command) => {
    expect(named(command)).toContain(`${PROJECT}/.env`);
  });

  test.each(['grep -r .env docs', 'cat > a <<X\n.env\nX', 'git commit -m "Ignore .env"'])('%s does not', (command) => {
    expect(named(command)).not.toContain(`${PROJECT}/.env`);
  });

  test.each(['mv a.txt src', 'git mv a.txt src/a.txt'])('%s is a move', (command) => {
    expect(steps(command)[0].moves).toEqual([{ from: `${PROJECT}/a.txt`, to: `${PROJECT}/src/a.txt` }]);
  });
});

describe('sources', () => {
  test.each([
    ['curl -s https://Example.com/a', ['example.com']],
    ['curl http://localhost@example.com', ['example.com']],
    ['curl https://raw.githubusercontent.com/a/b/main/x', ['github.com/a/b']],
    ['curl https://github.com/a/b/../../c/d', ['github.com']],
    ['gh issue view 4 -R a/b', ['github.com/a/b']],
    ['gh pr view https://github.com/a/b/pull/4', ['github.com/a/b']],
    ['gh api repos/a/b/issues/4', ['github.com/a/b']],
    ['gh issue view 4', ['github.com']],
    [`node -e "fetch('https://example.com')"`, ['example.com']],
    ['curl localhost:3000 http://127.0.0.1/ "http://[::1]:80" "localhost:$PORT"', []],
    ['npm install && pip install x && git fetch', []],
    ['gh pr view --json number,url', []],
  ])('%s', (command, expected) => {
    expect(sources(command)).toEqual(expected);
  });

  test("gh reads the folder's own repository", () => {
    const gitConfig = (_, key) => (key === 'remote.origin.url' ? 'git@github.com:a/b.git' : undefined);
    expect(sources('gh issue view 4', { gitConfig })).toEqual(['github.com/a/b']);
  });
});

test.each([
  "cat > a <<'X'\nPRIVATE\nX\nls",
  'git commit -m "$(cat <<X\nPRIVATE\nX\n)"',
  'cat <<A <<-B\nPRIVATE\nA\n\tPRIVATE\n\tB',
  "bash -c 'cat > a <<X\nPRIVATE\nX'",
  'cat <<X\nPRIVATE',
])('the summary, texts and words of %j hold no heredoc body', (command) => {
  const facts = analyseCommand(command, world());
  expect([facts.summary, ...facts.steps.flatMap(({ text, words }) => [text, ...words])].join()).not.toContain(
    'PRIVATE',
  );
});

test.each([
  ['git push', ['push']],
  ['gh pr create --fill && gh pr merge --squash', ['pull-request-open', 'merge']],
  ['gh api repos/a/b/pulls/4/reviews -f event=APPROVE', ['review']],
  ['gh api repos/a/b/issues/4/comments -F body=@a.txt', ['comment']],
  ['cargo publish; scp a.txt web:', ['publish', 'upload']],
])('%s is marked with its outward actions', (command, actions) => {
  expect(steps(command).map(({ outward }) => outward)).toEqual(actions);
});
