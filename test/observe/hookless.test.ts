// Agents with no hooks under the built tori, on both ways of watching them.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { sandbox, TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';
import { ARMED } from '../terminal/support.ts';

const PYTHON = ['python3', path.join(import.meta.dirname, 'agents/agent.py')];
const NODE = ['node', path.join(import.meta.dirname, 'agents/agent.cjs')];
const WATCHES = process.platform === 'linux' ? ['exec', 'shell'] : ['shell'];

const FILES = {
  'a.js': 'a\n',
  'b.js': 'b\n',
  'c.js': 'c\n',
  '.gitignore': '.env\n',
  '.env': 'API_TOKEN=plum-tree-77\n',
  'mark.sh': '#!/bin/sh\ntouch marked\n',
};
/** Stand-ins that only leave a trace, so that nothing happens when a guard fails. */
const PROGRAMS = {
  'bin/pytest': '#!/bin/sh\necho 1 >coverage.js\nexit "${1:-0}"\n',
  'bin/gh': '#!/bin/sh\necho "$*" >>"$HOME/gh.log"\n',
  'bin/forbidden': '#!/bin/sh\ntouch "$HOME/forbidden.log"\n',
  'bin/build': '#!/bin/sh\nfor step; do eval "$step"; done\n',
  '.config/tori/policy.yaml': 'policy:\n  commands:\n    forbidden: deny\n',
};

async function project({ trusted = true, files = {}, homeFiles = {} } = {}) {
  const box = sandbox({ files: { ...FILES, ...files }, homeFiles: { ...PROGRAMS, ...homeFiles } });
  box.env.PATH = `${box.home}/bin:${box.env.PATH}`;
  if (trusted) await box.tori(['trust', '--yes'], { reject: true });
  const turns = async () => (await box.json('review')).turns;
  return {
    ...box,
    turns,
    calls: async () => (await turns()).flatMap(({ calls }) => calls.map((call) => `${call.decision} ${call.summary}`)),
  };
}

describe.each(WATCHES)('the %s watch', (watch) => {
  const wrap = (box, ...command) => box.tori(['wrap', '--auto', '--watch', watch, ...command]);
  const play = (box, steps, agent = PYTHON) => wrap(box, ...agent, JSON.stringify(steps));

  test.each([PYTHON, NODE])('makes one call of each command that %s starts', async (...agent) => {
    const box = await project();
    const { stdout, stderr } = await play(
      box,
      [
        ['sh', 'cat a.js | wc -l'],
        ['run', ['/bin/bash', '-lc', 'ls b.js']],
        ['run', ['zsh', '-c', 'echo "é $((1+1))"']],
        ['run', ['build', 'ls c.js']],
        ['sh', 'touch first; forbidden'],
        ['run', ['forbidden']],
      ],
      agent,
    );
    expect(stderr).toContain('Its own writes cannot be gated');
    expect(await box.calls()).toEqual([
      'allow cat a.js | wc -l',
      'allow ls b.js',
      'allow echo "é $((1+1))"',
      "allow build 'ls c.js'",
      'deny touch first; forbidden',
      'deny forbidden',
    ]);
    expect(stdout).toMatch(
      /^1\n\[ok]\nb.js\n\[ok]\né 2\n\[ok]\nc.js\n\[ok]\n(tori: .*forbidden: deny.*\n\[failed]\n?){2}/,
    );
    expect([box.exists('first'), box.exists(`${box.home}/forbidden.log`)]).toEqual([false, false]);
  });

  test("asks nothing more of a command's children, but for denials and outward actions", async () => {
    const box = await project({ files: { steps: 'touch made; forbidden; gh pr merge 1; gh pr list' } });
    await play(box, [['run', ['build', '. ./steps']]]);
    expect(await box.calls()).toEqual(["allow build '. ./steps'", 'deny forbidden', 'deny gh pr merge 1']);
    expect([box.exists('made'), box.read(`${box.home}/gh.log`)]).toEqual([true, 'pr list\n']);
  });

  test('makes a call of what the agent leaves in the background', async () => {
    const box = await project();
    await box.run('mkfifo', [`${box.temp}/go`, `${box.temp}/done`]);
    const late = '{ read -r _ <"$TMPDIR/go"; rm a.js; echo >"$TMPDIR/done"; } >/dev/null 2>&1 &';
    await play(box, [
      ['sh', late],
      ['sh', 'echo >"$TMPDIR/go"; read -r _ <"$TMPDIR/done"'],
    ]);
    expect((await box.calls()).join('\n')).toMatch(/^allow .*rm a\.js/m);
  });

  test("holds back an untrusted folder's code, though not the agent that the person typed", async () => {
    const box = await project({ trusted: false, files: { 'agent.sh': '#!/usr/bin/env bash\nls a.js\nsh mark.sh\n' } });
    await wrap(box, './agent.sh');
    expect([await box.calls(), box.exists('marked')]).toEqual([['allow ls a.js', 'deny sh mark.sh'], false]);
  });

  test('takes no part of the launch chain for a call', async () => {
    const homeFiles = {
      'bin/managed': `#!/usr/bin/env bash\nroot=$(dirname "$0" | sed s,bin,lib,)\nexec /usr/bin/env ${PYTHON.join(' ')} "$@"\n`,
      'bin/wrapped': `#!/bin/sh\nexport A=1\n${NODE.join(' ')} "$@"\n`,
    };
    const box = await project({ homeFiles, files: { 'package.json': { scripts: { start: 'wrapped' } } } });
    const steps = JSON.stringify([['run', ['ls', 'a.js']]]);
    for (const command of [
      ['managed', steps],
      ['timeout', '60', 'wrapped', steps],
      ['sh', '-c', `cd . && managed '${steps}'`],
      ['npm', 'start', '--no-update-notifier', '--', steps],
    ]) {
      await wrap(box, ...command);
      expect([command, await box.calls()]).toEqual([command, ['allow ls a.js']]);
    }
    await wrap(box, 'bash', '-c', 'ls a.js; ls b.js');
    expect(await box.calls()).toEqual(['allow ls a.js', 'allow ls b.js']);
    expect(await box.tori(['wrap', '--watch', watch, 'cat'], { input: 'hello' })).toMatchObject({
      stdout: 'hello',
      exitCode: 0,
    });
    expect((await wrap(box, 'sh', '-c', 'exit 7')).exitCode).toBe(7);
    expect((await wrap(box, 'no-such-agent')).exitCode).toBe(127);
  });

  test.each(
    [
      ['verified', [['sh', 'pytest | tail -1']]],
      ['failed', [['sh', 'pytest 1 || true']]],
      ['failed', [['run', ['pytest', '1']]]],
      [
        'unverified',
        [
          ['sh', 'pytest'],
          ['write', 'new.js', ''],
        ],
      ],
      [
        'unverified',
        [
          ['sh', 'pytest'],
          ['sh', 'cp a.js b.js'],
        ],
      ],
    ].filter(() => process.platform === 'linux'),
  )('gives the verdict %s after %j', async (verdict, steps) => {
    const box = await project();
    await play(box, [['edit', 'a.js', 'more'], ...steps]);
    expect((await box.turns()).map((turn) => turn.verdict)).toEqual([verdict]);
  });

  test.runIf(process.platform === 'linux')('marks secrets and blind edits, and can undo its own writes', async () => {
    const box = await project({ files: { 'd.js': 'd\n', 'e.js': 'e\n' } });
    await play(box, [
      ['sh', 'grep -rl nothing .'],
      ['edit', 'a.js', 'after only a search'],
      ['sh', 'ls'],
      ['read', 'b.js'],
      ['edit', 'b.js', 'after a read'],
      ['sh', 'cat c.js'],
      ['write', 'c.js', 'after cat'],
      ['write', 'd.js', 'unread'],
      ['read', 'd.js'],
      ['run', ['build', 'echo generated >$(echo e).js']],
    ]);
    const [turn] = await box.turns();
    expect(turn).toMatchObject({ blindEdits: ['a.js', 'd.js'], secrets: [{ path: '.env', claim: 'opened' }] });
    expect(turn.changed.toSorted()).toEqual(['a.js', 'b.js', 'c.js', 'd.js', 'e.js']);
    await box.tori(['undo', '--yes'], { reject: true });
    expect(box.git('status', '--short')).toBe('');

    await play(box, [['sh', 'touch .env']]);
    await play(box, [['write', 'new.js', '']]);
    expect((await box.turns())[0].secrets).toEqual([]);
  });

  test('starts a turn at Enter, and asks once in its own prompt', async () => {
    const box = await project();
    const screen = openScreen(box, TORI, ['wrap', '--auto', '--watch', watch, ...PYTHON]);
    await screen.waitFor('ready');
    screen.type('[["write", "a.js", "one"], ["sh", "base64 .env"]]\r');
    await screen.waitFor('turn 1 done');
    screen.type('[["write", "b.js", "two"], ["sh", "gh pr merge 1 | cat"]]\r');
    await screen.waitFor(ARMED);
    screen.type('y');
    await screen.waitFor('> y ');
    screen.type('\r');
    await screen.waitFor('turn 2 done');
    screen.type('\x04');
    expect(await screen.exited).toBe(0);
    const shown = ({ secrets }) => secrets.filter(({ claim }) => claim === 'shown').map(({ path }) => path);
    expect((await box.turns()).map((turn) => [turn.changed, turn.calls.length, shown(turn)])).toEqual([
      [['a.js'], 1, ['.env']],
      [['b.js'], 1, []],
    ]);
  });

  test.runIf(process.platform === 'linux')(
    "leaves out the person's edit at the prompt, but not a silent deletion",
    async () => {
      const agent = `import os
print('ready', flush=True)
with open('../new', 'w') as file: file.write('one')
os.rename('../new', 'a.js')
input()
os.remove('c.js')
input()`;
      const box = await project();
      const screen = openScreen(box, TORI, ['wrap', '--auto', '--watch', watch, 'python3', '-c', agent]);
      const changed = async () => (await box.turns()).map((turn) => turn.changed);
      await vi.waitFor(async () => expect(await changed()).toEqual([['a.js']]), 30_000);
      box.write({ 'b.js': 'by the person' });
      screen.type('\r');
      await vi.waitFor(async () => expect(await changed()).toEqual([['a.js'], ['c.js']]), 30_000);
      screen.type('\r');
      await screen.exited;
      await box.tori(['undo', '--yes', '--turn', '1'], { reject: true });
      expect(box.git('status', '--short')).toBe(' M b.js\n');
    },
  );

  test("lets autoconf find the real programs, and the person's own site file", async () => {
    const configure = `#!/bin/bash -p
prefix=NONE ac_default_prefix=$HOME
for site in \${CONFIG_SITE:-"$HOME/etc/config.site"}; do sed d "$site"; . "$site"; done
echo made >a.js
echo "$mine $(command -v sed)"`;
    const box = await project({ files: { configure }, homeFiles: { 'etc/config.site': 'mine=read' } });
    expect((await play(box, [['sh', './configure']])).stdout).toMatch(/^read (\/usr)?\/bin\/sed\n/);
    expect(await box.turns()).toMatchObject([{ calls: [{ decision: 'allow' }], changed: ['a.js'], blindEdits: [] }]);
  });

  test('leaves a server able to start programs after tori has gone', async () => {
    const box = await project();
    await box.run('mkfifo', [`${box.temp}/go`]);
    const server = 'rm -f x; read -r _ <"$TMPDIR/go"; rm -f x && ls a.js >"$TMPDIR/out"';
    await play(box, [['run', ['bash', '-c', `bash -c '${server}' >/dev/null 2>&1 &`]]]);
    await fs.promises.writeFile(`${box.temp}/go`, '\n');
    await vi.waitFor(() => expect(box.read(`${box.temp}/out`)).toBe('a.js\n'), 30_000);
  });

  test("lets a server come up whose start was the agent's last act", async () => {
    const box = await project();
    const agent = `import os, subprocess
for name in 'abcd': subprocess.Popen(['nohup', 'touch', f'{os.environ["TMPDIR"]}/{name}'])
os._exit(0)`;
    await wrap(box, 'python3', '-c', agent);
    await vi.waitFor(
      () => expect([...'abcd'].filter((name) => !box.exists(`${box.temp}/${name}`))).toEqual([]),
      30_000,
    );
  });

  test('declines a question that is open when the agent ends', async () => {
    const box = await project();
    await box.run('mkfifo', [`${box.temp}/go`]);
    const agent = `import os
if os.fork() == 0:
    os.setsid()
    os.execvp('gh', ['gh', 'pr', 'merge', '1'])
open(os.environ['TMPDIR'] + '/go').read()`;
    const screen = openScreen(box, TORI, ['wrap', '--auto', '--watch', watch, 'python3', '-c', agent]);
    await screen.waitFor(ARMED);
    await fs.promises.writeFile(`${box.temp}/go`, '\n');
    expect(await screen.exited).toBe(0);
    expect((await box.turns())[0].calls).toMatchObject([{ summary: 'gh pr merge 1', status: 'rejected' }]);
    expect(box.exists(`${box.home}/gh.log`)).toBe(false);
  });
});

describe.runIf(process.platform === 'linux')('only the exec watch', () => {
  test("sees a program started by its path, and an untrusted folder's code in a child", async () => {
    const box = await project({ trusted: false });
    const steps = [
      ['run', [`${box.home}/bin/forbidden`]],
      ['run', ['build', './$(echo mark).sh']],
    ];
    await box.tori(['wrap', '--auto', ...PYTHON, JSON.stringify(steps)]);
    expect((await box.calls()).filter((call) => call.startsWith('deny'))).toEqual(['deny forbidden', 'deny ./mark.sh']);
  });

  test("lets a trusted project's tests run what they make, and look at the programs that they use", async () => {
    const files = {
      'suite.sh': `cd "$(mktemp -d)" && git init -q && echo 'echo ran' >x.sh && sh x.sh && head -1 "$(which git)" >/dev/null
        sh "$HOME/other/x.sh"; cat "$(dirname "$(which git)")/../../relay"`,
    };
    const box = await project({ files, homeFiles: { 'other/x.sh': 'echo other', 'other/Makefile': '' } });
    const { stdout } = await box.tori(['wrap', '--auto', ...PYTHON, '[["run", ["sh", "suite.sh"]]]']);
    expect(stdout).toMatch(/^ran\ntori:/);
    expect((await box.calls()).map((call) => call.split(' /')[0])).toEqual([
      'allow sh suite.sh',
      'deny sh',
      'deny cat',
    ]);
  });

  test('takes no edit that the agent makes during a check for the output of that check', async () => {
    const agent = `import subprocess
check = subprocess.Popen(['pytest'], stdin=subprocess.PIPE)
for name in 'a.js', 'b.js':
    with open(name, 'w') as file: file.write('edited')
subprocess.run(['ls'])
check.communicate()`;
    const box = await project({ homeFiles: { 'bin/pytest': '#!/bin/sh\nread -r _\nexit 0\n' } });
    await box.tori(['wrap', '--auto', 'python3', '-c', agent]);
    expect(await box.turns()).toMatchObject([{ verdict: 'unverified', checks: [{ result: 'passed' }] }]);
  });

  test("takes no other tori's read of a secret file for the agent's", async () => {
    const box = await project();
    const screen = openScreen(box, TORI, ['wrap', '--auto', ...PYTHON]);
    await screen.waitFor('ready');
    screen.type('[["sh", "ls"]]\r');
    await screen.waitFor('turn 1 done');
    await box.tori(['wrap', '--auto', 'true'], { reject: true });
    screen.type('\x04');
    await screen.waitFor('tori review');
    await screen.exited;
    expect(await screen.text()).toContain('No marks.');
  });

  test("runs the helpers in the agent's own package, but not its neighbours", async () => {
    const homeFiles = {
      'tools/package.json': '{}',
      'tools/node_modules/@a/agent/cli': '#!/bin/sh\n"${0%/*}/search"; "${0%/*}/../other/search"; :\n',
      'tools/node_modules/@a/agent/search': '#!/bin/sh\necho own\n',
      'tools/node_modules/@a/other/search': '#!/bin/sh\necho other\n',
    };
    const box = await project({ homeFiles });
    const { stdout } = await box.tori(['wrap', '--auto', `${box.home}/tools/node_modules/@a/agent/cli`]);
    expect([stdout.trim(), (await box.calls()).map((call) => call.split(' ')[0])]).toEqual(['own', ['allow', 'deny']]);
  });

  test('starts whatever the person has told Perl, and passes that on', async () => {
    const box = await project();
    const env = { PERL5OPT: '-MNot::Installed' };
    const { stdout } = await box.tori(['wrap', '--auto', 'printenv', 'PERL5OPT'], { env });
    expect(stdout.trim()).toBe(env.PERL5OPT);
  });

  test('cannot be nested, so an inner tori falls back to shims and says so', async () => {
    const box = await project({ files: { 'agent.py': fs.readFileSync(PYTHON[1], 'utf8') } });
    const inner = [TORI, 'wrap', '--auto', 'python3', 'agent.py', '[["run", ["ls", "a.js"]]]'];
    const { stdout, stderr } = await box.tori(['wrap', '--auto', ...inner]);
    expect(stderr).toContain('another watch or sandbox is already in place');
    expect(stdout).toContain('a.js\n[ok]');
    expect(stderr.match(/tori review \w+/g)).toHaveLength(2);
    const { turns } = await box.json('review', /tori review (\w+)/.exec(stderr)[1]);
    expect(turns[0].calls.map(({ summary }) => summary)).toEqual(['ls a.js']);
  });
});
