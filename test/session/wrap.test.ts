import fs from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox, TORI } from '../support/sandbox.ts';

test("everything after the agent's name is passed untouched", async () => {
  const args = ['--auto', '--help', '--', '-V', '', 'a b'];
  const { stdout } = await sandbox().tori(['wrap', '--auto', 'printf', '[%s]', ...args]);
  expect(stdout).toBe(args.map((arg) => `[${arg}]`).join(''));
});

test('what only a person may do is refused inside a session, with or without its variables', async () => {
  const box = sandbox();
  for (const prefix of [[], ['env', '-u', 'TORI_SESSION']]) {
    expect((await box.tori(['wrap', '--auto', ...prefix, TORI, 'trust', '--yes'])).exitCode).toBeGreaterThan(0);
  }
  expect((await box.tori(['trust', '--yes'], { env: { TORI_SESSION: 'x' } })).stderr).toContain('is for a person');
  expect((await box.tori(['explain', '--auto', './x'])).stdout).toMatch(/^ask/);
});

test('an unwritable state folder stops the start, with a message that names it', async () => {
  const box = sandbox({ homeFiles: { '.local/state/tori': 'a file in the way' } });
  const { exitCode, stderr } = await box.tori(['wrap', '--auto', 'touch', 'ran']);
  expect([exitCode, box.exists('ran'), stderr]).toEqual([1, false, expect.stringContaining('~/.local/state/tori')]);
});

test('a run leaves no keys behind, and its state is private', async () => {
  const box = sandbox();
  await box.tori(['wrap', 'true']);
  const state = `${box.home}/.local/state/tori`;
  expect(fs.readdirSync(`${state}/runs`)).toEqual([]);
  expect(fs.statSync(state).mode & 0o077).toBe(0);
});

test("an agent cannot lift a repository's own rules", async () => {
  const box = sandbox({ files: { '.tori/settings.json': { policy: { commands: { mkdir: 'deny' } } } } });
  for (const command of ['echo {} > .tori/settings.json', 'rm -r .tori'])
    expect((await box.tori(['explain', '--auto', command])).stdout).toMatch(/^deny/);
});
