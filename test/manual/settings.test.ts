// Every settings file that the manual shows is loaded as that file, and must take effect as written.
import { parse as parseJson } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { readProposal } from '../../lib/project/proposals.ts';
import { loadPolicy } from '../../lib/settings/policy.ts';
import { loadRepositorySettings } from '../../lib/settings/repository.ts';
import { loadSettings } from '../../lib/settings/settings.ts';
import { findProject } from '../../lib/trust/project.ts';
import { trustProject } from '../../lib/trust/store.ts';
import { sandbox } from '../support/sandbox.ts';
import { BLOCKS } from './pages.ts';

/** By the first key. What tori prints is in output.test.ts, and an editor's settings in commands.test.ts. */
const KINDS = {
  policy: 'repository',
  setup: 'proposal',
  agent_servers: 'other',
  ok: 'other',
  session: 'other',
  project: 'other',
  version: 'other',
};
const kindOf = ({ language, body }) =>
  language === 'yaml' ? 'policy' : (KINDS[Object.keys(parseJson(body))[0]] ?? 'settings');
const shown = (kind) => {
  const blocks = BLOCKS.filter((block) => /^(yaml|jsonc?)$/.test(block.language) && kindOf(block) === kind);
  if (blocks.length === 0) throw new Error(`The manual shows no ${kind}.`);
  return blocks;
};

test.each(shown('settings'))('settings.json in $page', ({ body }) => {
  const { home } = sandbox({ git: false, homeFiles: { '.config/tori/settings.json': body } });
  const settings = loadSettings();
  expect([settings.problems, settings.damaged]).toEqual([[], undefined]);
  // A key that tori does not know raises no problem, so each value is looked for.
  expect(settings).toMatchObject(parseJson(body.replace(/"~(?=\/[^"]*":)/g, `"${home}`)));
});

test.each(shown('policy'))('policy.yaml in $page', ({ body }) => {
  const { project } = sandbox({ git: false, homeFiles: { '.config/tori/policy.yaml': body } });
  const policy = loadPolicy(project);
  expect([policy.problems, policy.damaged]).toEqual([[], undefined]);
  const { hazards = {}, commands = {} } = parseYaml(body).policy;
  expect([...policy.hazards.keys()]).toEqual(Object.keys(hazards));
  expect(policy.commands).toHaveLength(Object.keys(commands).length);
});

test.each(shown('repository'))('.tori/settings.json in $page', ({ body }) => {
  const { project } = sandbox({ git: false, files: { '.tori/settings.json': body } });
  const { problems, damaged, tightened } = loadRepositorySettings(project);
  expect([problems, damaged]).toEqual([[], undefined]);
  expect(tightened.commands).toHaveLength(Object.keys(parseJson(body).policy.commands ?? {}).length);
});

test.each(shown('proposal'))('.tori/project.json in $page', async ({ body }) => {
  const project = findProject(sandbox({ files: { '.tori/project.json': body } }).project);
  await trustProject(project);
  const { verification, ...commands } = parseJson(body);
  expect(readProposal(project)).toMatchObject({
    standing: 'new',
    problems: [],
    commands,
    checks: verification.commands,
  });
});
