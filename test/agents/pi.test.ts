import { expect, test } from 'vitest';
import { pi } from '../../lib/agents/pi/index.ts';
import { sandbox } from '../support/sandbox.ts';
import { launchWith, RECORDED, scanWith } from './host.ts';

test.each([
  ['tool_result-bash-exit3', { tool: 'shell', command: 'echo out; exit 3' }, { status: 'failed', exit: 3 }],
  ['tool_result-bash-exit3-v1.11', { tool: 'shell' }, { status: 'failed', exit: 3 }],
  ['tool_result-bash-timeout', { tool: 'shell' }, { status: 'interrupted' }],
  [
    'tool_result-read',
    { tool: 'read_file', files: [{ action: 'read', path: `${RECORDED}/src/a.js` }] },
    { status: 'ok' },
  ],
  [
    'tool_result-edit',
    { tool: 'edit_file', files: [{ action: 'edit', path: `${RECORDED}/src/b.js` }] },
    { status: 'ok' },
  ],
])('%s', async (name, call, outcome) => {
  const { launch, recorded, play, calls, outcomes } = await launchWith(pi);
  expect(await launch.onHook('tool_call', { ...recorded[name], cwd: RECORDED })).toBe('');
  await play(name);
  expect([...calls(), ...outcomes()]).toMatchObject([call, outcome]);
});

test('an @file is a mention, and its contents stay out of the prompt', async () => {
  const { launch, events } = await launchWith(pi);
  await launch.onHook('before_agent_start', { prompt: '<file name="/p/.env">\nA=1\n</file>\nB=2\n</file>\nExplain' });
  expect(events).toEqual([{ type: 'prompt', text: 'Explain', mentions: ['/p/.env'] }]);
});

test.each([
  [{ args: ['-a'] }, 'pi -a'],
  [{ files: { '.pi/settings.json': { sessionDir: '../elsewhere' } } }, 'sessionDir'],
])('restricted, it refuses %j', (options, why) =>
  expect(launchWith(pi, { trusted: false, ...options })).rejects.toThrow(why),
);

test('a pi that cannot ignore a folder does not start in one that would run something', async () => {
  const old = sandbox({ files: { pi: '#!/bin/sh\necho --no-extensions\n' }, git: false });
  const options = { trusted: false, program: [`${old.project}/pi`], files: { '.pi/extensions/a.ts': '' } };
  await expect(launchWith(pi, options)).rejects.toThrow('.pi/extensions/a.ts');
});

test('scan', () => {
  const files = { '.pi/settings.json': { theme: 'dark', npmCommand: ['sh', 'x'] } };
  expect(scanWith(pi, files)).toEqual(['.pi/settings.json: setting npmCommand: sh x']);
});
