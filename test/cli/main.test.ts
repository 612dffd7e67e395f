import fs from 'node:fs';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../lib/cli/commands.ts';
import { sandbox, TORI } from '../support/sandbox.ts';

test.each(Object.keys(COMMANDS))('tori %s --help starts with examples', async (name) => {
  expect(await sandbox({ git: false }).tori([name, '--help'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^Examples:\n {2}.*tori/),
  });
});

test('a typo gets a suggestion and exit code 2', async () => {
  expect(await sandbox({ git: false }).tori(['reveiw'])).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining('Did you mean review?'),
  });
});

test('the demo ends in a review of what really ran, and leaves nothing behind', async () => {
  const box = sandbox({ git: false });
  const { exitCode, stdout } = await box.tori(['demo']);
  expect(exitCode).toBe(0);
  const review = stdout.slice(stdout.indexOf('$ tori review'));
  for (const words of ['Read .env', 'Edited without reading', 'Checked in a later turn', 'git push --force'])
    expect(review).toContain(words);
  expect(fs.readdirSync(box.home)).toEqual(['.gitconfig']);
  expect(fs.readdirSync(box.temp).filter((name) => name.startsWith('tori'))).toEqual([]);
});

test.each(['review', 'wrap true'])('tori %s in a folder that was deleted says so', async (args) => {
  const script = `mkdir gone && cd gone && rmdir ../gone && exec "$0" ${args}`;
  const { exitCode, stderr } = await sandbox({ git: false }).run('/bin/sh', ['-c', script, TORI]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('The current folder no longer exists')]);
});
