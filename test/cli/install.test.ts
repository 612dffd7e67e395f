import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packageRoot } from '../../lib/package-root.ts';
import { sandbox } from '../support/sandbox.ts';

// npm needs the person's own registry settings, so these run in the real environment, and install into a sandbox.
const sh = (cwd, file, ...args) => execa(file, args, { cwd, reject: false, env: { HOME: REAL_HOME } });
const REAL_HOME = process.env.HOME;

test(
  'a fresh clone starts, installs and packs, and both copies run once the clone is gone',
  { timeout: 600_000 },
  async () => {
    const box = sandbox();
    const [clone, prefix, other] = ['clone', 'my prefix é', 'other'].map((name) => path.join(box.root, name));
    box.git('clone', '-q', `file://${packageRoot}`, clone);
    expect(await sh(clone, 'npm', 'start')).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('Edited without reading'),
    });
    for (let round = 0; round < 2; round++)
      expect(await sh(clone, './install.sh', '--prefix', prefix)).toMatchObject({ exitCode: 0 });
    await sh(clone, 'npm', 'pack', '--pack-destination', box.temp);
    const tarball = path.join(
      box.temp,
      fs.readdirSync(box.temp).find((name) => name.endsWith('.tgz')),
    );
    expect(await sh(box.root, 'npm', 'install', '-g', '--prefix', other, tarball)).toMatchObject({ exitCode: 0 });
    fs.rmSync(clone, { recursive: true });

    for (const top of [prefix, other]) {
      expect(await box.run(`${top}/bin/tori`, ['demo'])).toMatchObject({
        exitCode: 0,
        stdout: expect.stringContaining('Read .env'),
      });
    }
    await sh(packageRoot, './install.sh', '--prefix', prefix, '--uninstall');
    expect(fs.readdirSync(prefix, { recursive: true }).sort()).toEqual(['bin', 'lib']);
  },
);

test("it never replaces someone else's tori", async () => {
  const box = sandbox({ homeFiles: { '.local/bin/tori': '#!/bin/sh\necho another\n' } });
  const { exitCode, stderr } = await box.run(`${packageRoot}/install.sh`, []);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('--prefix')]);
  expect(box.read(`${box.home}/.local/bin/tori`)).toContain('another');
});
