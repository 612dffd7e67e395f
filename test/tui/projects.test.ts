import fs from 'node:fs';
import { expect, test } from 'vitest';
import { DEFAULT_CHECKS } from '../../lib/marks/default-checks.ts';
import { checkListFor } from '../../lib/project/check-list.ts';
import { listProjects } from '../../lib/trust/store.ts';
import { sandbox } from '../support/sandbox.ts';
import { KEY, open } from './support.ts';

const PROPOSAL = { '.tori/project.json': { setup: 'make ready', verification: { commands: ['make prove'] } } };
const standings = () => listProjects().map(({ standing }) => standing);

async function projects(box, options) {
  const screen = open(box, [], options);
  await screen.waitFor('q quit');
  await screen.press('p', '─ Projects');
  return screen;
}

test('trusting shows what the folder would run first, and a paste is no answer', async () => {
  const screen = await projects(sandbox({ files: { 'package.json': { scripts: { postinstall: 'node setup.js' } } } }));
  await screen.press('t', /to run its own code\?[^]*node setup\.js/);
  await screen.press('\x1b[200~y\x1b[201~n', 'Nothing was changed');
  expect(standings()).toEqual([]);
  await screen.press('t', 'y yes');
  await screen.press('y', '1 trusted, 0 untrusted');
  expect(standings()).toEqual(['trusted']);
  await screen.press('r', '0 trusted, 1 untrusted');
  expect(standings()).toEqual(['revoked']);
});

test('projects are searched, and all revoked at once, even one that is gone', async () => {
  const box = sandbox({ homeFiles: { 'apples/a': '', 'pears/a': '' } });
  for (const folder of [box.project, `${box.home}/apples`, `${box.home}/pears`])
    await box.tori(['trust', '-y', folder]);
  fs.rmSync(`${box.home}/pears`, { recursive: true });
  const screen = await projects(box);
  expect(await screen.press(`/pear${KEY.enter}`, /1 of 1[^]*q quit/)).toMatch(/~\/pears +gone/);
  await screen.press('R', /Revoke 3 projects\?[^]*~\/apples/);
  await screen.press('y', '0 trusted, 3 untrusted');
  expect(standings()).toEqual(['revoked', 'revoked', 'revoked']);
});

test('a proposal is accepted, and the defaults can still be had', async () => {
  const box = sandbox({ files: PROPOSAL });
  await box.tori(['trust', '--yes']);
  const screen = await projects(box);
  await screen.press('a', /Accept this proposal\?[^]*make ready/);
  await screen.press('y', 'proposed, and accepted');
  expect(checkListFor(box.project)).toEqual(['make prove']);
  await screen.press('D', 'with the defaults?');
  await screen.press('y', 'has the default checks');
  expect(checkListFor(box.project)).toEqual(DEFAULT_CHECKS);
  await screen.press('A', /not yet[^]*Taken back/);
});

test('a check list is edited and reset under the key that the person wrote', async () => {
  const settings = '{\n  // mine\n  "verification": { "commands": { "~/app": ["make prove"] } }\n}\n';
  const box = sandbox({ homeFiles: { 'app/a': '', '.config/tori/settings.json': settings } });
  const written = () => box.read(`${box.home}/.config/tori/settings.json`);
  const screen = await projects(box, { cwd: `${box.home}/app` });
  await screen.press('e', 'Ctrl-S save');
  await screen.press('just lint\x13', 'make prove, just lint');
  expect(written()).toMatch(/\/\/ mine[^]*"~\/app": \[\s*"make prove",\s*"just lint"/);
  await screen.press('D', 'y yes');
  await screen.press('y', 'Checks  the defaults');
  expect(written()).not.toContain('app');
});

test('inside a session, everything that is for a person is refused', async () => {
  const box = sandbox({ files: PROPOSAL, homeFiles: { 'other/a': '' } });
  await box.tori(['trust', '--yes']);
  box.writeHome({ '.config/tori/settings.json': { verification: { commands: { [box.project]: ['make'] } } } });
  const config = `${box.home}/.config/tori`;
  const files = () => fs.readdirSync(config).map((name) => box.read(`${config}/${name}`));
  const before = files();
  const screen = await projects(box, { cwd: `${box.home}/other`, env: { TORI_SESSION: 'x' } });
  const refusals = {
    t: 'Changing what is trusted',
    jr: 'Changing what is trusted',
    e: 'Changing settings',
    R: 'Changing what is trusted',
    D: 'Changing settings',
    a: 'Accepting a proposal',
    'm ': 'Changing settings',
  };
  for (const [keys, what] of Object.entries(refusals)) await screen.press(keys, `${what} is for a person`);
  expect(files()).toEqual(before);
});
