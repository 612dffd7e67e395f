import { expect, test } from 'vitest';
import { copilot } from '../../lib/agents/copilot/index.ts';
import { launchWith, RECORDED, scanWith } from './host.ts';

test.each([
  ['bash-exit3', { tool: 'shell', command: 'echo out; exit 3' }, { status: 'failed', exit: 3 }],
  ['view', { tool: 'read_file', files: [{ action: 'read', path: `${RECORDED}/src/a.js` }] }, { status: 'ok' }],
  ['edit', { tool: 'edit_file', files: [{ action: 'edit', path: `${RECORDED}/src/b.js` }] }, { status: 'ok' }],
])('%s', async (name, call, outcome) => {
  const { play, calls, outcomes } = await launchWith(copilot);
  expect(await play(`preToolUse-${name}`)).toBe('{}');
  await play(`postToolUse-${name}`);
  await play('agentStop');
  expect([...calls(), ...outcomes()]).toMatchObject([call, outcome]);
});

test('a patch comes as bare text, and a failure in a hook of its own', async () => {
  const { launch, play, recorded, calls, outcomes } = await launchWith(copilot);
  await play('preToolUse-edit', {
    toolName: 'apply_patch',
    toolArgs: '*** Begin Patch\n*** Delete File: n.js\n*** End Patch\n',
  });
  await launch.onHook('preToolUse', recorded['postToolUseFailure']);
  await play('postToolUseFailure');
  await play('preToolUse-view');
  expect(calls()[0].files).toEqual([{ action: 'delete', path: `${RECORDED}/n.js` }]);
  expect(outcomes()).toMatchObject([{ status: 'failed' }]);
});

test('a background command gets its exit when the model reads it', async () => {
  const { launch, play, recorded, calls, events } = await launchWith(copilot);
  await launch.onHook('preToolUse', recorded['postToolUse-bash-background']);
  await play('postToolUse-bash-background');
  const toolResult = {
    resultType: 'success',
    textResultForLlm: '<shellId: 1 completed with exit code 0>\n<shellId: 1 completed with exit code 4>',
  };
  await play('postToolUse-view', { toolName: 'read_bash', toolResult });
  await launch.close();
  expect(events.slice(1)).toMatchObject([
    { outcome: { status: 'background' } },
    { id: calls()[0].id, outcome: { status: 'failed', exit: 4 } },
  ]);
});

test("a subagent's calls are its own, and its prompt and end are no turn", async () => {
  const { play, events } = await launchWith(copilot);
  for (const name of ['userPromptSubmitted', 'preToolUse-view', 'agentStop'])
    await play(name, { agentId: 'a', parentAgentId: 'p' });
  expect(events).toMatchObject([{ call: { subagent: 'a' } }]);
});

test('/yolo in the middle of a run is noticed', async () => {
  const { box, play, recorded, events } = await launchWith(copilot);
  await play('sessionStart');
  await play('preToolUse-edit');
  const record = {
    type: 'session.permissions_changed',
    data: { allowAllPermissions: true },
    timestamp: new Date().toISOString(),
  };
  box.writeHome({
    [`.copilot/session-state/${recorded['sessionStart'].sessionId}/events.jsonl`]: `${JSON.stringify(record)}\n`,
  });
  await play('preToolUse-edit');
  expect(events).toMatchObject([{ type: 'hello' }, { agentChecks: true }, { agentChecks: false }]);
});

test.each([
  [{ files: { '.github/copilot/settings.json': { disableAllHooks: true } } }, /disableAllHooks in .*\.github/],
  [{ homeFiles: { '.copilot/settings.json': { disableAllHooks: true } } }, 'disableAllHooks in ~'],
  [
    {
      trusted: false,
      args: ['--trust-folder', '-p', 'go'],
      files: { '.claude/settings.json': { hooks: { Stop: [{ command: 'x' }] } } },
    },
    '.claude/settings.json',
  ],
  [
    {
      trusted: false,
      args: ['-p', 'go'],
      files: { '.github/extensions/a/extension.mjs': '' },
      homeFiles: { '.copilot/config.json': '// c\n{"trustedFolders": ["/"]}' },
    },
    '.github/extensions/a',
  ],
])('refuses %j', (options, why) => expect(launchWith(copilot, options)).rejects.toThrow(why));

test("restricted: the folder's denied URLs stay", async () => {
  const files = { '.github/copilot/settings.json': { deniedUrls: ['*.example.com', 'https://example.org/private'] } };
  const { ruleFor } = await launchWith(copilot, { trusted: false, files });
  const urls = [
    'https://a.example.com/x',
    'http://example.org/private/a',
    'https://example.org/',
    'https://a.example.com.test',
  ];
  expect(urls.map((url) => ruleFor(`curl ${url}`))).toEqual(['deny', 'deny', undefined, undefined]);
});

test('scan', () => {
  const files = {
    '.github/hooks/a.json': { hooks: { sessionStart: [{ bash: './x' }] } },
    '.github/agents/a.md': '---\nname: a\n---\nWrite hooks.',
  };
  expect(scanWith(copilot, files)).toEqual(['.github/hooks/a.json: sessionStart hook: ./x']);
});
