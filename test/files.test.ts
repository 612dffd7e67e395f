import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readRegular } from '../lib/files.ts';
import { sandbox } from './support/sandbox.ts';

test('a file that is replaced just before it is opened is read whole', () => {
  const { project } = sandbox({ git: false, files: { file: 'short', next: 'a longer text' } });
  const { openSync } = fs;
  const spy = vi.spyOn(fs, 'openSync').mockImplementationOnce((...args) => {
    fs.renameSync(`${project}/next`, `${project}/file`);
    return openSync(...args);
  });
  onTestFinished(() => spy.mockRestore());
  expect(readRegular(`${project}/file`).bytes.toString()).toBe('a longer text');
});
