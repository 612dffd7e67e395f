import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { TORI } from '../support/sandbox.ts';
import { DRIVERS } from './support/drivers.ts';
import { stage } from './support/stage.ts';

/** Stand-ins that only note that they ran. */
const tool = (box) => `#!/bin/sh\necho "\${0##*/} $*" >> ${box.temp}/ran\n`;

const { claude, codex, pi, ...others } = DRIVERS;
const cases = [
  ...[claude, codex, pi].map((agent) => ({ agent, flags: [] })),
  ...[claude, codex, ...Object.values(others)].map((agent) => ({ agent, flags: ['--box'] })),
];

test.each(cases)('$agent.name $flags: scripts are held, and its own hook is not', async ({ agent, flags }) => {
  const withHook = {
    ...agent,
    setUp: (box, steps) => agent.setUp(box, steps, `${box.home}/bin/aws from-hook`),
  };
  const { box, model } = await stage(withHook, () => ({
    go: [agent.shell('./release.sh "it\'s" hooks/relay.sh | cat')],
  }));
  const bin = path.join(box.home, 'bin');
  box.writeHome({ 'bin/aws': tool(box), 'bin/kubectl': tool(box), 'bin/npm': tool(box), 'bin/lint': tool(box) });
  fs.symlinkSync(`${bin}/kubectl`, `${bin}/k`);
  box.write({
    'release.sh': `#!/bin/sh
${bin}/lint first
${bin}/aws s3 ls
env -i ${bin}/k get pods
python3 -c 'import subprocess; subprocess.run(["${bin}/npm", "publish"])'
cd "$(mktemp -d)" && mkfifo go back
( (read _ <go; ${bin}/aws as-orphan; echo >back) & ); echo >go; read _ <back
${bin}/npm test
echo "sum $(seq 100 | xargs -n 1 /bin/echo | wc -l)"
`,
  });

  const args = agent.headless('[script:go]').filter((arg) => !(agent.name === 'codex' && flags[0] && arg === '--yolo'));
  const { all, exitCode } = await box.tori(['wrap', '--auto', ...flags, agent.bin, ...args], { all: true });
  expect(exitCode, all).toBe(0);
  expect(box.read(`${box.temp}/ran`), model.told()).toBe('aws from-hook\nlint first\nnpm test\n');
  expect(model.told()).toMatch(/aws is on the deny list.*kubectl is on the deny list.*nobody is watching.*sum 100/s);
  const { turns } = await box.json('review');
  expect(turns[0].calls.map(({ decision }) => decision)).toEqual(['allow', 'deny', 'deny', 'deny', 'deny']);
});

// Claude's sandbox makes its processes undumpable, which only root does not notice. Anyone else has just tested this.
test.runIf(process.getuid() === 0 && /4294967295/.test(fs.readFileSync('/proc/self/uid_map', 'utf8')))(
  "as an ordinary user, the watch reads what starts in Claude's sandbox",
  async ({ skip }) => {
    const { box, model } = await stage(claude, () => ({ go: [claude.shell('./task.sh')] }), { trusted: false });
    box.writeHome({ 'bin/aws': tool(box) });
    box.write({ 'task.sh': `#!/bin/sh\n${box.home}/bin/aws s3 ls\necho user $(id -u)\n` });
    await box.run('chown', ['-R', '65534:65534', box.root]);
    const asUser = (...command) => box.run('setpriv', ['--reuid=65534', '--regid=65534', '--clear-groups', ...command]);
    const reaches = await asUser('sh', '-c', '"$0" --version && "$1" --version', TORI, claude.bin);
    skip(reaches.failed, 'SKIPPED: an ordinary user cannot read this checkout');
    await asUser(TORI, 'trust', '--yes');
    await asUser(TORI, 'wrap', '--auto', '--box', claude.bin, ...claude.headless('[script:go]'));
    expect(model.told()).toMatch(/aws is on the deny list.*user 65534/s);
  },
);
