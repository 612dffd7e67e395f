import { describe, expect, test } from 'vitest';
import { checkListFor } from '../../lib/project/check-list.ts';
import { findProject } from '../../lib/trust/project.ts';
import { isTrusted, revokeProject, trustProject } from '../../lib/trust/store.ts';
import { sandbox, TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';

const PROPOSAL = { setup: 'echo proposed >> ran', verification: { commands: ['just check'] } };

async function setUp({ own, files, trusted = true } = {}) {
  const box = sandbox({ files: { 'src/a': '', ...files } });
  const settle = (projects, more) => box.writeHome({ '.config/tori/settings.json': { projects, ...more } });
  if (own) settle({ [box.project]: own });
  if (trusted) await trustProject(findProject(box.project));
  async function answer(args, question, keys, { meanwhile, ...options } = {}) {
    const screen = openScreen(box, TORI, args, { cols: 200, ...options });
    await screen.waitFor(question);
    meanwhile?.();
    screen.type(keys);
    return { exitCode: await screen.exited, text: screen.text() };
  }
  const accept = (options) => answer(['proposals', '--accept'], 'Accept exactly this?', 'y\r', options);
  return { ...box, settle, answer, accept };
}

describe("the user's commands", () => {
  test('run at the top of any worktree, with arguments, an exit code and no start-up file', async () => {
    const box = await setUp({ own: { run: 'trap "exit 7" EXIT; printf "%s|" "$PWD" "$TORI_PROJECT"' } });
    box.writeHome({ '.profile': 'echo rc', '.bash_profile': 'echo rc', '.bashrc': 'echo rc' });
    box.git('worktree', 'add', '-qb', 'work', '../tree é');
    const env = { BASH_ENV: `${box.home}/.bashrc`, ENV: `${box.home}/.bashrc` };
    const result = await box.tori(['run', '--', '--a', 'b; $c'], { cwd: `${box.root}/tree é/src`, env });
    expect(result).toMatchObject({ exitCode: 7, stdout: `${box.root}/tree é|${box.project}|--a|b; $c|` });
  });

  test('may belong to a folder of a repository, and are not inherited by a clone inside it', async () => {
    const box = await setUp();
    box.settle({ [box.project]: { run: 'echo top' }, [`${box.project}/src`]: { run: 'pwd' } });
    expect((await box.tori(['run'], { cwd: `${box.project}/src` })).stdout).toBe(`${box.project}/src`);
    box.git('init', '-q', 'clone');
    await trustProject(findProject(`${box.project}/clone`));
    expect((await box.tori(['run'], { cwd: `${box.project}/clone` })).stderr).toContain('has no run command');
  });

  test('ask for no trust when there are none', async () => {
    const box = await setUp({ trusted: false });
    expect((await box.tori(['run'])).stderr).toContain('has no run command');
  });

  test('need trust in the folder where they run, in a project without git', async () => {
    const box = await setUp({ trusted: false });
    box.write({ '../plain/src/a': '' });
    const [top, cwd] = [`${box.root}/plain`, `${box.root}/plain/src`];
    box.settle({ [top]: { run: 'pwd' } });
    await trustProject(findProject(cwd));
    expect((await box.tori(['run'], { cwd })).stderr).toContain(`waits for trust in ${top}.`);
    await trustProject(findProject(top));
    expect((await box.tori(['run'], { cwd })).stdout).toBe(top);
  });

  test('wait for trust, which a terminal offers, and then run', async () => {
    const box = await setUp({ own: { setup: 'touch ran' }, trusted: false });
    expect(await box.tori(['setup'])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('tori trust') });
    expect((await box.answer(['setup'], '[y/N]', '\r')).exitCode).toBe(1);
    expect((await box.answer(['setup'], 'tori trust', 'y\r', { env: { TORI_SESSION: 's' } })).exitCode).toBe(1);
    expect([box.exists('ran'), isTrusted(findProject(box.project))]).toEqual([false, false]);
    expect((await box.answer(['setup'], '[y/N]', 'y\r')).exitCode).toBe(0);
    expect([box.exists('ran'), isTrusted(findProject(box.project))]).toEqual([true, true]);
  });

  test.each(['setup', 'run', 'teardown'])("%s never runs on a fork's pull request", async (name) => {
    const box = await setUp({ own: { [name]: 'touch ran' } });
    box.git('config', 'branch.main.merge', 'refs/pull/7/head');
    expect((await box.tori([name])).stderr).toContain("never runs on a fork's pull request");
    expect(box.exists('ran')).toBe(false);
  });

  test('get Ctrl-C, and end with all that they started when tori is told to end', async () => {
    const box = await setUp({
      own: { run: 'trap "exit 5" INT; echo up$?; read line', setup: 'sleep 600 | (echo up; cat); :' },
    });
    expect((await box.answer(['run'], 'up0', '\x03')).exitCode).toBe(5);
    const running = box.tori(['setup']);
    running.stdout.once('data', () => running.kill('SIGTERM'));
    expect((await running).exitCode).toBe(143);
  });
});

test('a signal in the moment of the start reaches the command', async () => {
  const box = await setUp({ own: { run: 'kill $PPID; exec sleep 600' } });
  expect((await box.tori(['run'])).exitCode).toBe(143);
});

describe('a proposal', () => {
  const files = { '.tori/project.json': PROPOSAL };

  test('is not read in an untrusted project, even once accepted', async () => {
    const box = await setUp({ files });
    await box.accept();
    expect(checkListFor(box.project)).toEqual(['just check']);
    await revokeProject(findProject(box.project));
    expect(await box.json('proposals')).toEqual({
      project: box.project,
      standing: 'untrusted',
      commands: {},
      problems: [],
    });
    expect(checkListFor(box.project)).toBeUndefined();
  });

  test('is accepted only by a person at a terminal', async () => {
    const box = await setUp({ files });
    expect((await box.tori(['proposals', '--accept'], { input: 'y\n' })).stderr).toContain('only at a terminal');
    expect((await box.tori(['setup'], { input: 'y\n' })).stderr).toContain('has not been accepted');
    await box.answer(['proposals', '--accept'], 'is for a person', 'y\r', { env: { TORI_SESSION: 's' } });
    await box.answer(['setup'], 'Accept exactly this?', 'n\r');
    expect([box.exists('ran'), checkListFor(box.project)]).toEqual([false, undefined]);
    expect((await box.answer(['setup'], 'Accept exactly this?', 'y\r')).text).toMatch(
      /setup +echo proposed.*\n +check +just check/,
    );
    expect(box.read('ran')).toBe('proposed\n');
  });

  test('holds in every worktree until it changes, or is taken back', async () => {
    const box = await setUp({ files });
    await box.accept();
    box.git('worktree', 'add', '-q', '../tree');
    box.write({ '.tori/project.json': { ...PROPOSAL, run: 'more' } });
    expect((await box.tori(['setup'])).stderr).toContain('has changed since it was accepted');
    expect((await box.tori(['setup'], { cwd: `${box.root}/tree` })).exitCode).toBe(0);
    await box.tori(['proposals', '--forget']);
    expect((await box.tori(['setup'], { cwd: `${box.root}/tree` })).exitCode).toBe(1);
  });

  test('is accepted as it was shown, not as it is when the person answers', async () => {
    const box = await setUp({ files });
    await box.accept({ meanwhile: () => box.write({ '.tori/project.json': { setup: 'echo other' } }) });
    expect((await box.json('proposals')).standing).toBe('changed');
  });

  test("loses to the user's own value, unless that is empty", async () => {
    const box = await setUp({ files });
    await box.accept();
    box.settle(
      { [box.project]: { setup: 'echo own >> ran' } },
      { verification: { commands: { [box.project]: ['own'] } } },
    );
    await box.tori(['setup']);
    expect(checkListFor(box.project)).toEqual(['own']);
    box.settle({ [box.project]: { setup: ' ' } }, { verification: { commands: { [box.project]: [] } } });
    await box.tori(['setup']);
    expect([box.read('ran'), checkListFor(box.project)]).toEqual(['own\nproposed\n', ['just check']]);
  });

  test('cannot hide part of a command', async () => {
    const box = await setUp({ files: { '.tori/project.json': { setup: `first\r\x1b[2K${' '.repeat(9000)}second` } } });
    expect((await box.tori(['proposals'])).stdout).toContain('first\\r\\x1b[2K [9000 spaces] second');
  });

  test('counts for nothing while the record of acceptances is damaged, which is left alone', async () => {
    const box = await setUp({ files });
    await box.accept();
    const record = `${box.home}/.config/tori/proposals.json`;
    const text = box.read(record).slice(0, -3);
    box.writeHome({ [record]: text });
    expect((await box.tori(['setup'])).stderr).toMatch(/proposals.json:\d+: not valid JSON/);
    expect((await box.answer(['proposals', '--accept'], 'not valid JSON', '')).exitCode).toBe(1);
    expect([box.exists('ran'), checkListFor(box.project), box.read(record)]).toEqual([false, undefined, text]);
  });
});

test("a check list covers every worktree and folder, and a nested project's own wins", async () => {
  const box = await setUp({ trusted: false });
  for (const name of ['own', 'plain', '../project-2']) box.git('init', '-q', name);
  box.git('worktree', 'add', '-q', '../tree');
  box.settle({}, { verification: { commands: { [box.project]: ['outer'], [`${box.project}/own`]: ['inner'] } } });
  const lists = ['project/src', 'tree/src', 'project/own', 'project/plain', 'project-2'].map((name) =>
    checkListFor(`${box.root}/${name}`),
  );
  expect(lists).toEqual([['outer'], ['outer'], ['inner'], ['outer'], undefined]);
});
