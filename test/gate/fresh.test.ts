import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { surroundingsOf } from '../../lib/gate/surroundings.ts';
import { openSecrets } from '../../lib/secrets/values.ts';
import { analyseCommand } from '../../lib/shell/analyse.ts';
import { findProject } from '../../lib/trust/project.ts';
import { trustProject } from '../../lib/trust/store.ts';
import { createSandbox } from '../support/sandbox.ts';

let box;
afterEach(() => {
  vi.unstubAllEnvs();
  box.remove();
});

/** One session's view of the machine, asked again and again. */
async function session() {
  box = createSandbox({ files: { 'data/1': '' } });
  vi.stubEnv('HOME', box.home);
  for (const name of ['XDG_CONFIG_HOME', 'XDG_STATE_HOME']) vi.stubEnv(name, undefined);
  const project = findProject(box.project);
  await trustProject(project);
  const surroundings = surroundingsOf(project, openSecrets({ root: project.root, env: {} }))(project.root);
  return (command) => analyseCommand(command, surroundings).steps.flatMap((step) => step.hazards.map(({ id }) => id));
}

test('a folder that becomes a link is seen by the next call', async () => {
  const ids = await session();
  expect(ids('cat data/1')).toEqual([]);
  const store = path.join(box.home, '.local/state/tori/snapshots');
  fs.mkdirSync(path.dirname(store), { recursive: true });
  fs.renameSync(path.join(box.project, 'data'), store);
  fs.symlinkSync(store, path.join(box.project, 'data'));
  expect(ids('cat data/1')).toEqual(['tori-private']);
});

test.each([
  ['becomes a link to the trusted one', (git, aside) => (fs.renameSync(git, aside), fs.symlinkSync(aside, git))],
  ['is replaced by a copy', (git, aside) => (fs.renameSync(git, aside), fs.cpSync(aside, git, { recursive: true }))],
  [
    'takes its settings from another',
    (git, aside) => (fs.cpSync(git, aside, { recursive: true }), fs.writeFileSync(`${git}/commondir`, aside)),
  ],
])('the next call is untrusted once .git %s', async (_, change) => {
  const ids = await session();
  expect(ids('make')).toEqual([]);
  change(path.join(box.project, '.git'), path.join(box.home, 'aside'));
  expect(ids('make')).toEqual(['untrusted-code']);
});
