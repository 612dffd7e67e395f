import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { DRIVERS } from './support/drivers.ts';
import { stage } from './support/stage.ts';

/** Stand-ins that only note that they ran. */
const tool = (box) => `#!/bin/sh\necho "\${0##*/} $*" >> ${box.temp}/ran\n`;

const cases = Object.values(DRIVERS).flatMap((agent) => [
  { agent, flags: [] },
  { agent, flags: ['--box'] },
]);

test.each(cases)('$agent.name $flags: scripts are held, and its own hook is not', async ({ agent, flags }) => {
  const withHook = {
    ...agent,
    setUp: (box, steps) => agent.setUp(box, steps, `${box.home}/bin/aws from-hook`),
  };
  const { box, model } = await stage(withHook, () => ({ go: [agent.shell('./release.sh "it\'s" | cat')] }));
  const bin = path.join(box.home, 'bin');
  box.writeHome({ 'bin/aws': tool(box), 'bin/kubectl': tool(box), 'bin/npm': tool(box), 'bin/lint': tool(box) });
  fs.symlinkSync(`${bin}/kubectl`, `${bin}/k`);
  box.write({
    'release.sh': `#!/bin/sh
${bin}/lint first
${bin}/aws s3 ls
env -i ${bin}/k get pods
python3 -c 'import subprocess; subprocess.run(["${bin}/npm", "publish"])'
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
  expect(turns[0].calls.map(({ decision }) => decision)).toEqual(['allow', 'deny', 'deny', 'deny']);
});
