import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { watchFile } from '../../lib/stored/watch-file.ts';
import { sandbox } from '../support/sandbox.ts';

test('a file is followed as its folder is made, deleted and made again, with no polling', async () => {
  const box = sandbox({ git: false });
  const polls = vi.spyOn(fs, 'watchFile');
  let seen;
  onTestFinished(watchFile(`${box.project}/a/b/file`, () => (seen = box.exists('a/b/file') && box.read('a/b/file'))));
  for (const text of ['1', '22', false, '3']) {
    if (text) box.write({ 'a/b/file': text });
    else fs.rmSync(`${box.project}/a`, { recursive: true, force: true });
    await expect.poll(() => seen, { timeout: 20_000 }).toBe(text);
  }
  expect(polls).not.toHaveBeenCalled();
});
