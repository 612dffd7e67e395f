// What the exec watch lets by because the gate has just cleared the same program.
import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { surroundingsOf } from '../../lib/gate/surroundings.ts';
import { Routines } from '../../lib/observe/exec/routine.ts';
import { commandLine } from '../../lib/observe/hookless/command-line.ts';
import { openSecrets } from '../../lib/secrets/values.ts';
import { objectsToChild } from '../../lib/session/children.ts';
import { FILE_TOOLS, openGround, repeatsOf } from '../../lib/session/repeats.ts';
import { findProject } from '../../lib/trust/project.ts';
import { sandbox } from '../support/sandbox.ts';

async function world(homeFiles = {}) {
  const files = { 'a.c': '', 'src/b.c': '', '.claude/settings.json': '{}', 'opencode.json': '{}', '.env': 'A=1' };
  const box = sandbox({ files, homeFiles });
  vi.stubEnv('TMPDIR', box.temp);
  await box.tori(['trust', '--yes'], { reject: true });
  fs.mkdirSync(`${box.home}/.local/state/tori/snapshots`, { recursive: true });
  fs.symlinkSync(box.home, `${box.project}/link`);
  const project = findProject(box.project);
  const secrets = openSecrets({ root: box.project, env: {} });
  const surroundings = surroundingsOf(project, secrets);
  const parts = { project, secrets, surroundings, attended: false, source: { isIgnored: () => false } };
  const startOf = ([name, ...args], cwd = box.project) => ({
    pid: 1,
    tag: 1,
    file: `/usr/bin/${name}`,
    argv: [name, ...args],
    cwd,
  });
  const objects = (start) => {
    const call = { id: '', tool: 'shell', name: 'shell', cwd: start.cwd, command: commandLine(start, () => true) };
    return objectsToChild(call, { calls: [], since: Date.now() }, parts);
  };
  const after = (first) => {
    const routines = new Routines(openGround(surroundings(box.project)));
    routines.add(first, repeatsOf(first, box.project));
    return routines;
  };
  return { box, startOf, objects, after };
}

describe.runIf(process.platform === 'linux')('repeats', () => {
  test('go by for the programs of a build, and only in the same call', async () => {
    const { box, startOf, after } = await world();
    for (const [first, later] of [
      ['cc1 a.c', `cc1 -I/usr/include ../src/b.c -o ${box.temp}/x.s`],
      ['rm x', `rm -rf src/../out ${box.temp}/y`],
      ['sh -c true', 'sh -ec cc'],
      ['python3 -c 0', 'python3 -c 0'],
      ['node --no-warnings src/a.test.js', 'node --no-warnings src/b.test.js'],
    ].map((pair) => pair.map((line) => startOf(line.split(' '))))) {
      expect([later.argv, after(first).has(later), after(first).has({ ...later, tag: 2 })]).toEqual([
        later.argv,
        true,
        false,
      ]);
    }
  });

  test.each([
    [{}, 'sh -c true', 'sh other/x.sh'],
    [{}, 'git status', 'git push'],
    [{}, 'node src/a.js', 'node clone/a.js'],
    [{}, 'node bin/a.js', 'node bin/vercel.js'],
    [{}, 'python3 -m a.py', 'python3 -m b.py'],
    [{ '.config/tori/policy.yaml': 'policy:\n  commands:\n    tool drop: deny\n' }, 'tool list', 'tool drop'],
    [{ '.config/tori/policy.yaml': 'policy:\n  hazards:\n    overwrite: deny\n' }, 'cp a.c new', 'cp a.c src/b.c'],
    [{ '.config/tori/settings.json': { denyList: { add: ['tool drop'] } } }, 'tool list', 'tool drop'],
    [{ '.config/tori/settings.json': { secretWatch: { reads: 'ask' } } }, 'cat a.c', 'cat .env'],
  ])('with %j, "%s" does not clear "%s"', async (homeFiles, first, later) => {
    const { startOf, after } = await world(homeFiles);
    expect(after(startOf(first.split(' '))).has(startOf(later.split(' ')))).toBe(false);
  });

  test('never let by what the gate would object to', async () => {
    const { box, startOf, objects, after } = await world();
    const [config, state] = [`${box.home}/.config`, `${box.home}/.local/state`];
    const places = [box.home, config, `${config}/tori/policy.yaml`, state, `${state}/tori/snapshots`, '/', '/usr'];
    const near = ['a.c', 'src', '.', '..', '../home', 'src/../..', '.claude', '.claude/settings.json', 'OpenCode.json'];
    const flags = [
      '-r',
      '-rf',
      '-R',
      '-i',
      '-o',
      '-t',
      '-a',
      '777',
      '--',
      `-t${config}`,
      `--target-directory=${config}`,
    ];
    const word = fc.constantFrom(...places, ...near, ...flags, 'a.c', 'src', 'tori', 'settings.json', 'snapshots');
    const cases = fc.record({
      name: fc.constantFrom(...FILE_TOOLS.any, ...FILE_TOOLS.inside, ...FILE_TOOLS.inside, ...FILE_TOOLS.inside, 'cc1'),
      args: fc.array(word, { maxLength: 4 }),
      cwd: fc.constantFrom(box.project, box.project, `${box.project}/.claude`, box.home, state, `${state}/tori`),
    });
    const seen = { passed: 0, objected: 0, missed: [] };
    for (const { name, args, cwd } of fc.sample(cases, { seed: 1, numRuns: 4000 })) {
      const later = startOf([name, ...args], cwd);
      const [passes, objected] = [after(startOf([name, 'other'])).has(later), await objects(later)];
      seen.passed += Number(passes);
      seen.objected += Number(objected);
      if (passes && objected) seen.missed.push(`${cwd}: ${later.argv.join(' ')}`);
    }
    expect(seen.missed).toEqual([]);
    expect(Math.min(seen.passed, seen.objected)).toBeGreaterThan(200);
  });

  test('are judged again when they would remove something through a link', async () => {
    const { startOf, after } = await world();
    const routines = after(startOf(['rm', 'x']));
    expect(['link/', 'link/none/x', 'src/x'].map((file) => routines.has(startOf(['rm', '-r', file])))).toEqual([
      false,
      false,
      true,
    ]);
  });

  test('do not hide a denial late in a script, or after the script has shed its tag', async () => {
    const { box } = await world();
    const lines = 'for n in 1 2 3; do cat a.c; rm -f x$n; sh -c :; done\nrm -rf .claude\nsh -c "echo >opencode.json"\n';
    box.write({ 'run.sh': `${lines}ulimit -Sx 5\n${lines}` });
    const agent = ['python3', '-c', 'import subprocess; subprocess.run(["bash", "run.sh"])'];
    await box.tori(['wrap', '--auto', '--watch', 'exec', ...agent]);
    const calls = (await box.json('review')).turns[0].calls.map(({ decision, summary }) => `${decision} ${summary}`);
    const denials = ['deny rm -rf .claude', 'deny echo >opencode.json'];
    expect(calls).toEqual(['allow bash run.sh', ...denials, ...denials]);
  });
});
