import fs from 'node:fs';
import { expect, test } from 'vitest';
import { requireAllowedAgent } from '../../lib/project/agents.ts';
import { findProject } from '../../lib/trust/project.ts';
import { sandbox } from '../support/sandbox.ts';

function limited(projects) {
  const box = sandbox();
  box.writeHome({ '.config/tori/settings.json': { projects: projects(box) } });
  const start =
    (agent, account, folder = box.project) =>
    () =>
      requireAllowedAgent(findProject(folder), agent, account, folder);
  return { ...box, start };
}

test('a list of agents covers worktrees and nested clones, and no neighbour', () => {
  const box = limited(({ project }) => ({
    [project]: { agents: ['Claude'] },
    [`${project}/open`]: { agents: ['codex'] },
  }));
  box.git('worktree', 'add', '-q', '../tree');
  for (const name of ['clone', 'open', '../project-2']) box.git('init', '-q', name);
  for (const folder of ['project', 'tree', 'project/clone']) {
    expect(box.start('claude', undefined, `${box.root}/${folder}`)).not.toThrow();
    expect(box.start('codex', undefined, `${box.root}/${folder}`)).toThrow(/codex may not run in .*Only Claude may/);
  }
  for (const folder of ['project/open', 'project-2'])
    expect(box.start('codex', undefined, `${box.root}/${folder}`)).not.toThrow();
});

test('an account is its folder, however it is spelt', () => {
  const box = limited(({ project }) => ({ [project]: { accounts: ['~/.client/'] } }));
  fs.mkdirSync(`${box.home}/.client`);
  fs.symlinkSync('.client', `${box.home}/link`);
  expect(box.start('claude', `${box.home}/link`)).not.toThrow();
  expect(box.start('claude', `${box.home}/.client-2`)).toThrow('with the account ~/.client-2 may not run');
  expect(box.start('aider', undefined)).toThrow('whose account tori cannot tell');
});

test.each([
  [{ agents: [] }, 'allows none'],
  [{ agents: 'claude' }, 'must be a list of strings'],
  [{ agent: ['codex'] }, 'Did you mean "agents"?'],
  [{ agents: ['cluade'] }, 'a slip for "claude"'],
])('a limit that is mistyped refuses: %j', (entry, message) => {
  expect(limited(({ project }) => ({ [project]: entry })).start('claude', '/a')).toThrow(message);
});

test('a repository cannot widen the list', () => {
  const box = limited(({ project }) => ({ [project]: { agents: ['claude'] } }));
  box.write({ '.tori/settings.json': { projects: { [box.project]: { agents: ['codex'] } } } });
  expect(box.start('codex', '/a')).toThrow('may not run');
});

test('tori wrap does not start a program that the list leaves out', async () => {
  const box = limited(({ project }) => ({ [project]: { agents: ['true'] } }));
  expect((await box.tori(['wrap', 'touch', 'ran'])).stderr).toContain('touch may not run');
  expect([box.exists('ran'), (await box.tori(['wrap', 'true'])).exitCode]).toEqual([false, 0]);
});
