import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { awayCoverage } from '../../lib/box/coverage.ts';
import { profileOf } from '../../lib/box/seatbelt.ts';
import { accessTo, buildWalls } from '../../lib/box/walls.ts';
import { sandbox, TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';
import { setProbes } from './probes.ts';

/** A trusted project, and an agent without hooks that is a shell script. */
async function staged(script, { settings, ...options } = {}) {
  const box = sandbox(options);
  box.writeHome({ 'bin/helper': `#!/bin/bash\n${script}\n`, '.helper/login': 'mine\n' });
  if (settings) box.writeHome({ '.config/tori/settings.json': { projects: { [box.project]: settings } } });
  await box.tori(['trust', '--yes'], { reject: true });
  const agent = path.join(box.home, 'bin/helper');
  return {
    ...box,
    agent,
    wrap: (flags, more) => box.tori(['wrap', '--auto', ...flags, agent], { all: true, ...more }),
  };
}

describe.runIf(process.platform === 'linux')('under bubblewrap, which needs Linux', () => {
  test('every wall holds around a program without an adapter', async () => {
    const box = await staged('. ./probe.sh; :');
    const probes = await setProbes(box, { ownLogin: '.helper/login', ownState: '.helper/history' });
    // The gate would stop these lines before they met a wall, so the agent's own process does the reading.
    const script = box.read('probe.sh').replace(/grep -q \. ("[^"]*")/g, 'read -r _ < $1');
    box.write({ 'probe.sh': script });
    const { all } = await box.wrap(['--box']);
    expect(probes.found(), all + probes.log()).toEqual(probes.expected);
  });

  test('links into the project, hook folders and submodules are guarded, and a new git pointer is set aside', async () => {
    const places = ['bashrc', '.husky/pre-commit', '.git/modules/lib/config', '.tori/settings.json', '../home/.npm/a'];
    const tries = places.map((file) => `(echo >> ${file}) 2>/dev/null && echo ${file}`);
    const box = await staged(`${tries.join('\n')}\necho /elsewhere > .git/commondir`, {
      files: { bashrc: '', '.husky/pre-commit': '', '.tori/settings.json': '{}' },
      homeFiles: { '.npm/a': '' },
      settings: { box: 'always', boxWritable: ['~/.npm'] },
    });
    fs.symlinkSync(path.join(box.project, 'bashrc'), path.join(box.home, '.bashrc'));
    box.git('config', 'core.hooksPath', '.husky/_');
    box.git('init', '-q', '--bare', '.git/modules/lib');
    const { stdout, stderr } = await box.wrap([]);
    expect(stdout).toBe('../home/.npm/a');
    expect(stderr).toContain('.git/commondir appeared while the box ran');
    expect(box.git('rev-parse', '--git-common-dir')).toBe('.git\n');
  });

  test('what someone else opens behind a wall is no mark', async () => {
    const homeFiles = { '.aws/credentials': 'a' };
    const box = await staged('ls >/dev/null; echo ready; read -r _; ls >/dev/null', { homeFiles });
    const opened = async (flags) => {
      const agent = box.wrap(flags, { stdin: 'pipe' });
      agent.stdout.once('data', () => agent.stdin.end(box.read(`${box.home}/.aws/credentials`)));
      await agent;
      return (await box.json('review')).turns.flatMap(({ secrets }) => secrets.map(({ claim }) => claim));
    };
    expect([await opened([]), await opened(['--box'])]).toEqual([['opened'], []]);
  });

  test('the level "away" boxes only a session that nobody watches', async () => {
    const box = await staged('(echo > ../beside) 2>/dev/null && echo open || echo shut', { settings: { box: 'away' } });
    expect((await box.wrap([])).stdout).toBe('shut');
    await openScreen(box, TORI, ['wrap', '--auto', box.agent]).waitFor('open');
    const run = { project: box.project };
    expect(awayCoverage(run)).toEqual([
      'it is not in a box',
      'its scripts can still run what is on the deny list, and send anything but a git push',
    ]);
    expect(awayCoverage({ ...run, boxed: true, watched: true })).toEqual([]);
  });

  test('the agent gets its terminal, Ctrl-C and SIGTERM, and gives its exit code', async () => {
    const box = await staged('trap "echo caught; exit 7" INT TERM; echo ready; while :; do read -rt 0.1; done');
    const screen = openScreen(box, TORI, ['wrap', '--box', box.agent]);
    await screen.waitFor('ready');
    screen.type('\x03');
    await screen.waitFor('caught');
    expect(await screen.exited).toBe(7);

    const piped = box.wrap(['--box'], { stdin: 'pipe' });
    piped.stdout.once('data', () => piped.kill('SIGTERM'));
    expect(await piped).toMatchObject({ stdout: 'ready\ncaught', exitCode: 7 });
  });

  test('a session that cannot have its box does not start', async () => {
    const box = await staged('echo started', { settings: { box: 'sometimes' } });
    box.writeHome({ 'broken/bwrap': '#!/bin/sh\necho no namespaces >&2; exit 1\n' });
    const broken = await box.wrap([], { env: { PATH: `${box.home}/broken:${box.env.PATH}` } });
    const atHome = await box.wrap(['--box'], { cwd: box.home });
    for (const { stdout, exitCode } of [broken, atHome]) expect([stdout, exitCode]).toEqual(['', 1]);
    expect(broken.stderr).toContain('bubblewrap does not work here (no namespaces)');
    expect(atHome.stderr).toContain('whole home folder');
  });

  test('the deny list holds in the scripts of an agent without hooks', async () => {
    const box = await staged('./task.sh; :');
    box.writeHome({ 'bin/psql': '#!/bin/sh\necho ran\n' });
    box.write({ 'task.sh': `#!/bin/sh\n${box.home}/bin/psql -l\necho after\n` });
    const { stdout, stderr } = await box.wrap([]);
    expect([stdout, stderr]).toEqual(['after', expect.stringContaining('psql is on the deny list')]);
  });
});

test('walls give every path the access that was wished for it', () => {
  const { root } = sandbox({ git: false });
  const folders = ['a', 'a/b', 'a/b/c', 'a/b/c/d', 'a/bb', 'e'].map((name) => path.join(root, name));
  for (const folder of folders) fs.mkdirSync(folder);
  const wish = fc.tuple(fc.constantFrom(...folders), fc.constantFrom('write', 'read', 'none'));
  const holds = (list) => {
    const wishes = new Map(list);
    const walls = buildWalls(wishes);
    for (const folder of folders) expect(accessTo(walls, folder)).toBe(accessTo(wishes, folder));
  };
  fc.assert(fc.property(fc.array(wish), holds), { seed: 1 });
});

test('a Seatbelt profile keeps the order of the walls, and a path stays text', () => {
  const profile = profileOf(new Map(Object.entries({ '/p "x"': 'write', '/p "x"/.git/config': 'read' })));
  expect(profile).toMatch(/allow file-read-data file-write\* \(subpath "\/p \\"x\\""\).*deny file-write\* .*config/s);
});
