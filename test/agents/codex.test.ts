import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { codex } from '../../lib/agents/codex/index.ts';
import { launchWith, RECORDED, scanWith } from './host.ts';

async function withTranscript(options) {
  const run = await launchWith(codex, options);
  const transcript_path = path.join(run.box.temp, 'rollout.jsonl');
  const log = (record, timestamp = new Date().toISOString()) =>
    fs.appendFileSync(transcript_path, `${JSON.stringify({ ...record, timestamp })}\n`);
  return { ...run, log, play: (name, changes) => run.play(name, { transcript_path, ...changes }) };
}

test.each([
  ['PreToolUse-shell-workdir-src', { tool: 'shell', command: 'cat a.js', cwd: `${RECORDED}/src` }],
  ['PreToolUse-apply_patch', { tool: 'edit_file', files: [{ action: 'edit', path: `${RECORDED}/src/a.js` }] }],
  ['PreToolUse-apply_patch-via-shell', { tool: 'write_file', files: [{ action: 'write', path: `${RECORDED}/n.js` }] }],
  ['PreToolUse-view_image', { tool: 'read_file', files: [{ action: 'read', path: `${RECORDED}/src/a.js` }] }],
  ['PreToolUse-mcp', { tool: 'external', name: 'mcp__c__ping' }],
  ['PreToolUse-in-subagent', { tool: 'shell', subagent: '01a2d605-de4a-7b63-b052-009e98a89a2f' }],
])('%s', async (name, call) => {
  const { play, calls } = await launchWith(codex);
  expect(await play(name)).toBe('');
  expect(calls()).toMatchObject([call]);
});

test('denies in its own words, and blocks a call that it cannot read', async () => {
  const { play, replies } = await launchWith(codex);
  replies.push({ decision: 'deny', message: 'No.' });
  expect(JSON.parse(await play('PreToolUse-shell-exit3')).hookSpecificOutput).toMatchObject({
    permissionDecision: 'deny',
    permissionDecisionReason: 'No.',
  });
  await expect(play('PreToolUse-shell-exit3', { tool_input: {} })).rejects.toThrow('without "command"');
});

test('the exit code comes from the transcript, even when it gets there after the hook', async () => {
  const { play, log, recorded, outcomes } = await withTranscript();
  await play('PreToolUse-shell-exit3');
  const reported = play('PostToolUse-shell-exit3');
  setImmediate(log, recorded['transcript-shell-exit3']);
  await reported;
  expect(outcomes()).toEqual([{ status: 'failed', exit: 3, output: 'out\n' }]);
});

test.each(['PreToolUse-apply_patch', 'Stop'])("%s waits for a command's result that is on its way", async (name) => {
  const { play, log, recorded, events } = await withTranscript();
  await play('PreToolUse-shell-exit3');
  const next = play(name);
  setImmediate(log, recorded['transcript-shell-exit3']);
  await next;
  expect(events).toMatchObject([{ type: 'call' }, { outcome: { exit: 3 } }, {}]);
});

test("Codex waits for the result's hook of every tool but the shell and a patch, and of those too without a transcript", async () => {
  const groupsOf = async (args) => {
    const setting = (await launchWith(codex, { args })).launch.args.find((arg) => arg.startsWith('hooks.PostToolUse='));
    return parse(setting).hooks.PostToolUse;
  };
  const paces = (groups, tool) =>
    groups.filter(({ matcher = '' }) => new RegExp(matcher).test(tool)).map(({ hooks }) => hooks[0].async === true);
  const groups = await groupsOf([]);
  expect(paces(groups, 'Bash')).toEqual([true]);
  for (const tool of ['apply_patch', 'Edit', 'Write']) expect(paces(groups, tool)).toEqual([]);
  for (const tool of ['wait', 'Bas', 'Base', 'Bash2', 'apply', 'apply_patches', 'mcp__a__Edit'])
    expect(paces(groups, tool)).toEqual([false]);
  expect(paces(await groupsOf(['exec', '--ephemeral']), 'Bash')).toEqual([false]);
});

test.each([
  ['Process exited with code 3\nOutput:\nProcess running with session ID 1', { status: 'failed', exit: 3 }],
  ['Process running with session ID 1\nOutput:\nProcess exited with code 0', { status: 'background' }],
  ['exec_command failed', { status: 'rejected' }],
])('a command of which the model is told first: %j', async (output, outcome) => {
  const { play, log, launch, calls, outcomes } = await withTranscript();
  await play('PreToolUse-shell-exit3');
  log({ type: 'response_item', payload: { type: 'function_call_output', call_id: calls()[0].id, output } });
  await launch.close();
  expect(outcomes()).toMatchObject([outcome]);
});

test('a background command is not taken for a success because its hook came before its exit', async () => {
  const { play, log, recorded, outcomes } = await withTranscript();
  for (const name of ['PreToolUse-shell-exit3', 'Stop']) await play(name);
  const reported = play('PostToolUse-shell-exit3');
  setImmediate(log, recorded['transcript-shell-exit3']);
  await reported;
  expect(outcomes()).toMatchObject([{ status: 'background' }, { exit: 3 }]);
});

test('without a transcript no exit code is claimed', async () => {
  const { play, outcomes } = await launchWith(codex);
  await play('PreToolUse-shell-exit3');
  await play('PostToolUse-shell-exit3', { transcript_path: null });
  expect(outcomes()).toEqual([{ status: 'ok', output: 'out\n' }]);
});

test('a command that outlives its turn gets its exit later, and a patch with no result has failed', async () => {
  const { play, log, launch, recorded, outcomes } = await withTranscript();
  for (const name of ['UserPromptSubmit', 'PreToolUse-shell-exit3', 'PreToolUse-apply_patch', 'Stop']) await play(name);
  log(recorded['transcript-shell-exit3']);
  await launch.close();
  expect(outcomes()).toMatchObject([{ status: 'background' }, { status: 'failed' }, { exit: 3 }]);
});

test("a hosted search is recorded before the next call is judged, and an earlier run's is not", async () => {
  const { play, log, recorded, events } = await withTranscript();
  log(recorded['transcript-web-search'], '2020-01-01T00:00:00.000Z');
  log(recorded['transcript-web-search']);
  await play('PreToolUse-shell-exit3');
  expect(events).toMatchObject([
    { call: { tool: 'web_search' }, ran: true },
    { outcome: { status: 'ok' } },
    { call: { tool: 'shell' } },
  ]);
});

test('an ask is left to Codex only while it has a sandbox and may prompt', async () => {
  const { play, log, events } = await withTranscript();
  await play('PreToolUse-shell-exit3');
  await play('PreToolUse-mcp');
  log({
    type: 'turn_context',
    payload: { approval_policy: 'on-request', sandbox_policy: { type: 'danger-full-access' } },
  });
  await play('PreToolUse-apply_patch');
  expect(events.map(({ agentChecks }) => agentChecks)).toEqual([true, false, false]);
});

test("a subagent's prompt and end are no turn, and Esc ends one", async () => {
  const { play, events } = await launchWith(codex);
  await play('UserPromptSubmit');
  await play('UserPromptSubmit', { agent_id: 'a' });
  await play('Stop', { agent_id: 'a' });
  await play('Interrupt');
  expect(events).toMatchObject([
    { type: 'prompt', text: 'go' },
    { type: 'turn-end', interrupted: true },
  ]);
});

test.each([
  [['--disable=hooks'], 'turns hooks off'],
  [['exec', '-c', 'features.hooks = false', 'go'], '-c features.hooks'],
  [['-chooks.PreToolUse=[]'], '-c hooks.PreToolUse'],
  [['--config=features={hooks=false}'], '-c features'],
  [['--enable', 'unified_exec_tty'], 'fire no hook'],
  [['--remote', 'unix://'], 'outside this process'],
  [['-m', 'exec', 'app-server'], 'outside this process'],
  [['exec', '--ephemeral', '--search'], 'web search'],
  [['-C', '..'], 'would work in ..'],
])('refuses %j', (args, why) => expect(launchWith(codex, { args })).rejects.toThrow(why));

test('hosted search is off where the policy would not allow it', async () => {
  expect((await launchWith(codex)).launch.args).not.toContain('web_search="disabled"');
  expect((await launchWith(codex, { allows: () => false })).launch.args).toContain('web_search="disabled"');
});

test("restricted: the person's approval policy stays, and tori's variables outlast an environment policy", async () => {
  const homeFiles = {
    '.codex/config.toml': 'approval_policy = "never"\n[shell_environment_policy]\ninherit = "core"\n',
  };
  const { launch, box } = await launchWith(codex, { trusted: false, homeFiles, env: { TORI_SESSION: 'run' } });
  expect(launch.args).toContain(`projects={"${box.project}"={trust_level="untrusted"}}`);
  expect(launch.args).toContain('shell_environment_policy.set.TORI_SESSION="run"');
  expect(launch.args.join()).not.toContain('approval_policy');
});

test("restricted: the folder's forbidden and prompt rules stay, and its allow rules do not", async () => {
  const rules = `# prefix_rule(pattern = ["ls"], decision = "forbidden")\r
prefix_rule(\r\n  pattern = ['git', ["push", "pull"],],\r\n  decision = "prompt",\r\n)
prefix_rule(decision = "forbidden", pattern = ["git", "push", "--force"])
prefix_rule(pattern = ["make"], decision = "allow")`;
  const { ruleFor } = await launchWith(codex, { trusted: false, files: { '.codex/rules/a.rules': rules } });
  const commands = ['ls', 'make', 'git', 'ls && /usr/bin/git pull', 'git push --force x'];
  expect(commands.map((command) => ruleFor(command))).toEqual([undefined, undefined, undefined, 'ask', 'deny']);
});

test('scan', () => {
  const files = {
    '.codex/config.toml': 'model = "m"\n[mcp_servers.db]\ncommand = "sh"\nargs = ["db.sh"]\n',
    '.codex/hooks.json': { hooks: { Stop: [{ hooks: [{ type: 'command', command: './x' }] }] } },
  };
  expect(scanWith(codex, files)).toEqual([
    '.codex/config.toml: MCP server "db": sh db.sh',
    '.codex/hooks.json: Stop hook: ./x',
  ]);
});
