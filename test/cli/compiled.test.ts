import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { sandbox, TORI } from '../support/sandbox.ts';

test('what a long session has compiled serves the next, and is made anew for other V8 flags', async () => {
  const box = sandbox();
  const [from, copy] = [path.dirname(path.dirname(fs.realpathSync(TORI))), `${box.root}/tori`];
  for (const name of ['dist', 'hooks', 'package.json'])
    fs.cpSync(`${from}/${name}`, `${copy}/${name}`, { recursive: true, filter: (file) => !file.includes('.cache') });
  fs.symlinkSync(path.join(import.meta.dirname, '../../node_modules'), `${copy}/node_modules`);
  const cacheAfter = async (seconds, flags = []) => {
    await box.run('node', [...flags, `${copy}/dist/tori.cjs`, 'wrap', '--auto', 'sleep', seconds], { reject: true });
    const name = fs.readdirSync(`${copy}/dist`).find((each) => each.endsWith('.cache'));
    return fs.statSync(`${copy}/dist/${name}`).ino;
  };
  const first = await cacheAfter('0.6');
  expect(await cacheAfter('0')).toBe(first);
  expect(await cacheAfter('0', ['--no-opt'])).not.toBe(first);
});
