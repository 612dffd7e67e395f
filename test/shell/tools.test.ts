import fs from 'node:fs';
import { expect, test } from 'vitest';
import { analyseCall } from '../../lib/shell/analyse.ts';
import { realFiles } from '../../lib/shell/file-view.ts';
import { realGitConfig } from '../../lib/shell/git-config.ts';
import { sandbox } from '../support/sandbox.ts';
import { HOME, PROJECT, world } from './world.ts';

const analyse = (call, changes = {}) => analyseCall({ id: '1', name: 'Tool', cwd: PROJECT, ...call }, world(changes));

test.each([
  ['read_file', 'read', `${PROJECT}/a.txt`, 'read', []],
  ['read_file', 'read', `${HOME}/.local/state/tori/snapshots/1`, 'read', ['tori-private']],
  ['search', 'read', `${HOME}/.local`, 'read', ['tori-private']],
  ['write_file', 'write', `${PROJECT}/new.txt`, 'write', []],
  ['write_file', 'write', `${PROJECT}/a.txt`, 'write', ['overwrite']],
  ['write_file', 'write', '/tmp/a.txt', 'write', []],
  ['write_file', 'write', `${HOME}/.zshrc`, 'write', ['outside-project']],
  ['write_file', 'write', `${PROJECT}/.git/hooks/pre-push`, 'write', ['git-hooks']],
  ['edit_file', 'edit', `${PROJECT}/policy-link`, 'write', ['tori-files']],
  ['edit_file', 'edit', `${PROJECT}/settings-link`, 'write', ['agent-settings']],
  ['edit_file', 'delete', `${PROJECT}/shop`, 'write', ['repository']],
])('%s: %s %s', (tool, action, path, kind, ids) => {
  const [step, ...others] = analyse({ tool, files: [{ action, path }] }).steps;
  expect([step.class, step.hazards.map(({ id }) => id), step.words, others]).toEqual([kind, ids, [], []]);
});

test.each([
  [{ tool: 'fetch', urls: ['https://example.com/a'] }, 'net', ['example.com'], 'https://example.com/a'],
  [{ tool: 'fetch', urls: ['http://localhost:3000'] }, 'net', [], 'http://localhost:3000'],
  [{ tool: 'web_search', input: 'vitest' }, 'net', ['a web search'], 'vitest'],
  [{ tool: 'external', name: 'mcp__db__query', input: '{"a":1}' }, 'exec', ['mcp__db__query'], 'mcp__db__query'],
  [{ tool: 'subagent', input: 'Find the bug\nin detail' }, 'read', [], 'Find the bug'],
  [{ tool: 'bookkeeping' }, 'read', [], 'Tool'],
  [{ tool: 'read_file', files: [{ action: 'read', path: `${PROJECT}/src/app.ts` }] }, 'read', [], 'src/app.ts'],
  [{ tool: 'shell' }, 'exec', [], 'Tool'],
])('%j', (call, kind, sources, summary) => {
  expect(analyse(call)).toMatchObject({ summary, steps: [{ class: kind, sources }] });
});

test('a write through a dangling link on a real disk is judged where it would land', () => {
  const { home, project } = sandbox({ git: false });
  fs.symlinkSync(`${home}/.config/tori/policy.yaml`, `${project}/link`);
  fs.symlinkSync('loop', `${project}/loop`);
  const real = { home, project, files: realFiles, toriPaths: [`${home}/.config/tori`] };
  const idsOf = (command) =>
    analyse({ tool: 'shell', cwd: project, command }, real).steps[0].hazards.map(({ id }) => id);
  expect(idsOf('echo x > link')).toEqual(['tori-files']);
  expect(idsOf('rm link')).toEqual(['delete']);
  expect(idsOf('cat loop/a')).toEqual([]);
});

test("git settings come from the repository, then from the person's own", () => {
  const { git, env, project } = sandbox();
  git('config', '--global', 'alias.up', 'push');
  git('remote', 'add', 'origin', 'https://example.com/a.git');
  const gitConfig = realGitConfig(env);
  expect(['alias.up', 'remote.origin.url', 'alias.none'].map((key) => gitConfig(project, key))).toEqual([
    'push',
    'https://example.com/a.git',
    undefined,
  ]);
});
