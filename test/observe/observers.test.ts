import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { IN } from '../../lib/observe/inotify.ts';
import { openObservers } from '../../lib/observe/observers.ts';
import { SecretOpens } from '../../lib/observe/secret-opens.ts';
import { openSecrets } from '../../lib/secrets/values.ts';
import { analyseCommand } from '../../lib/shell/analyse.ts';
import { realFiles } from '../../lib/shell/file-view.ts';
import { sandbox } from '../support/sandbox.ts';

const CHECK = '#!/bin/sh\n[ -z "$2" ] || cat "$2" >/dev/null\necho "ran $*"\nexit "${1:-$(cat code)}"\n';

function observe({ files = {}, homeFiles = {}, env = {} } = {}) {
  const box = sandbox({
    git: false,
    files: { code: '3', 'sub/code': '0', 'venv/bin/pytest': CHECK, ...files },
    homeFiles: { 'bin/pytest': CHECK, ...homeFiles },
    env,
  });
  box.env.PATH = `${box.home}/bin:${box.env.PATH}`;
  const runFolder = path.join(box.root, "run é$'s");
  const secrets = openSecrets({ root: box.project, env: {} });
  const isCheck = ({ words }) => /(pytest|mypy)$/.test(words[0]);
  const [late, notes] = [[], []];
  const onLateExits = (id, exits) => late.push([id, exits]);
  const observers = openObservers({
    runFolder,
    env: box.env,
    secrets,
    isCheck,
    onLateExits,
    note: (t) => notes.push(t),
  });
  onTestFinished(() => observers.close());
  const world = { cwd: box.project, home: box.home, project: box.project, temp: [], env: box.env, files: realFiles };
  const rules = { toriPaths: [], privatePaths: [], isAgentSettings: () => false, isSecret: () => false };
  let count = 0;

  /** Runs a line as an agent would, and gives the exits of its checks alone. */
  async function call(command, shell = 'bash') {
    const id = `c${++count}`;
    const facts = analyseCommand(command, { ...world, ...rules, isTrusted: () => true });
    await observers.callStarted({ id, tool: 'shell', command }, facts);
    const result = await box.run(shell, ['-c', command], { env: observers.env, all: true });
    const { exits, opened } = await observers.callEnded(id);
    return {
      result,
      opened,
      exits: facts.steps.flatMap((step, index) => (isCheck(step) ? [exits?.[index] ?? null] : [])),
    };
  }
  return { box, call, observers, secrets, late, notes };
}

describe.each(['bash', 'zsh', 'sh'])("a check's own exit under %s", (shell) => {
  test('is seen however the line hides it, and the line does what it did', async () => {
    const { box, call } = observe();
    for (const [line, exits] of [
      ['pytest 2>&1 | tail -20', [3]],
      ['pytest 0 | grep -c nothing', [0]],
      ['pytest || true', [3]],
      ['pytest; echo "done $?"', [3]],
      ['set -e; pytest; echo never', [3]],
      ['(cd sub && pytest) | cat; pytest | cat', [0, 3]],
      ['pytest | cat; echo 0 >code; pytest | cat; echo 3 >code', [3, 0]],
      ['for n in $(echo 0 4 0 | sort -s -k9); do pytest $n; done', [4]],
      ['out=$(CI=1 timeout 60 pytest 5); echo "$out"', [5]],
      ['env A=1 pytest 6 & wait', [6]],
      ["sh -c 'pytest 7 | cat'", [7]],
      ['false && pytest; echo skipped', [null]],
      ['pytest 141 | cat', [null]],
      ['command -v pytest && pytest | cat', [null]],
    ]) {
      const bare = await box.run(shell, ['-c', line], { all: true });
      const seen = await call(line, shell);
      expect([line, seen.exits, seen.result.all, seen.result.exitCode]).toEqual([line, exits, bare.all, bare.exitCode]);
    }
  });
});

test.each(['bash', 'zsh'])(
  '%s shows the exit of a check that is named by path or found by a new PATH',
  async (shell) => {
    const { call } = observe();
    expect((await call('venv/bin/pytest 4 | cat', shell)).exits).toEqual([4]);
    expect((await call('export PATH=$PWD/venv/bin:$PATH; pytest 5 | cat', shell)).exits).toEqual([5]);
  },
);

test('a missing check fails in the same words', async () => {
  const { box, call } = observe();
  expect((await call('mypy . | cat')).result.all).toBe((await box.run('bash', ['-c', 'mypy . | cat'])).stderr);
});

test('a run of the same program inside a check is not taken for the check', async () => {
  const inner = '#!/bin/bash\n[ -z "$INNER" ] || exit 1\nINNER=1 bash -c pytest\nexit 0\n';
  expect((await observe({ homeFiles: { 'bin/pytest': inner } }).call('pytest | cat')).exits).toEqual([0]);
});

test('a background check reports late, to the call that started it', async () => {
  const { box, call, late } = observe();
  await box.run('mkfifo', ['gate']);
  expect((await call('pytest 2 gate >/dev/null 2>&1 &')).exits).toEqual([null]);
  await fs.promises.writeFile(`${box.project}/gate`, '');
  await vi.waitFor(() => expect(late).toEqual([['c1', [2]]]), 20_000);
});

test('nothing stands in for a program once its check has ended', async () => {
  const { box, call } = observe();
  await call('pytest | cat');
  expect((await call('command -v pytest')).result.stdout).toBe(`${box.home}/bin/pytest`);
});

test("the person's own start-up files still run", async () => {
  const homeFiles = { mine: 'A=bash', '.zshenv': 'A=zsh', '.zprofile': 'B=login' };
  const { call } = observe({ homeFiles, env: { BASH_ENV: '$HOME/mine' } });
  expect((await call('echo $A; zsh -lc \'echo $A $B "[$ZDOTDIR]"\'')).result.all).toBe('bash\nzsh login []');
});

describe.runIf(process.platform === 'linux')('opens of secret files', () => {
  const files = { '.env': 'A_TOKEN=plum-tree-77', 'api/.env': 'B=1', 'a.txt': 'a' };

  test('are laid on the call that was running', async () => {
    const { box, call, observers } = observe({ files, homeFiles: { '.aws/credentials': '' } });
    expect((await call('grep -r TOKEN .')).opened.sort()).toEqual([`${box.project}/.env`, `${box.project}/api/.env`]);
    box.read('.env');
    expect((await call('cat a.txt; ls -la . api')).opened).toBeUndefined();
    expect(observers.takeOpened()).toEqual([`${box.project}/.env`]);
    expect((await call('ln -s ~/.aws/cred* x; cat x')).opened).toEqual([`${box.home}/.aws/credentials`]);
  });

  test("follow a replaced file, and never include tori's own reads", async () => {
    const { box, call, observers, secrets } = observe({ files });
    await call('echo B_TOKEN=fig-tree-88 >new && mv new .env');
    await observers.callStarted({ id: 'x', tool: 'search' }, { steps: [] });
    fs.utimesSync(`${box.project}/.env`, 1, 1);
    expect(secrets.shownIn('fig-tree-88')).toHaveLength(1);
    expect((await observers.callEnded('x')).opened).toBeUndefined();
    expect((await call('cat .e*')).opened).toEqual([`${box.project}/.env`]);
  });
});

test('a full queue and a used-up watch limit are noted', () => {
  const box = sandbox({ git: false, files: { '.env': '' } });
  const notes = [];
  const inotify = {
    add: () => {
      throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC' });
    },
    drain: () => [{ watch: -1, mask: IN.Q_OVERFLOW }],
  };
  const { vault } = openSecrets({ root: box.project, env: {} });
  new SecretOpens(
    vault,
    (text) => notes.push(text),
    () => inotify,
  ).callStarted('a');
  expect(notes).toEqual([expect.stringContaining('fs.inotify'), expect.stringContaining('more often')]);
});
