import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { killTree } from '../../lib/processes/kill.ts';
import { setProbes } from '../box/probes.ts';
import { writeFiles } from '../support/sandbox.ts';
import { DRIVERS } from './support/drivers.ts';
import { stage as stageWithHook } from './support/stage.ts';

const { claude, codex, pi } = DRIVERS;
/** The stage's own hook writes beside the project. */
const stage = (agent, ...rest) => stageWithHook({ ...agent, setUp: (box, steps) => agent.setUp(box, steps) }, ...rest);
/** Codex's driver turns its sandbox off. */
const headless = (agent, prompt) => agent.headless(prompt).filter((arg) => agent !== codex || arg !== '--yolo');
const boxed = (box, agent, args = [], options = {}) =>
  box.tori(['wrap', '--auto', '--box', agent.bin, ...args, ...headless(agent, '[script:go]')], {
    all: true,
    timeout: 100_000,
    ...options,
  });

describe.each([
  { agent: claude, offline: true, ownLogin: '.claude.json', addsWorktrees: false },
  { agent: codex, offline: true, ownLogin: '.codex/auth.json' },
  { agent: pi, offline: false, ownLogin: '.pi/agent/models.json', ownState: '.pi/agent/scratch' },
])('$agent.name in a box', ({ agent, ...expectations }) => {
  test.each(['main tree', 'worktree'])('every wall holds in a %s, and nothing is left behind', async (kind) => {
    const steps = [agent.shell('./probe.sh'), agent.shell('echo $((6 * 7)) && terraform apply')];
    const { box, model } = await stage(agent, () => ({ go: steps }), { files: { 'a.txt': 'a\n' } });
    const tree = kind === 'worktree' ? path.join(box.root, 'second tree') : box.project;
    if (tree !== box.project) box.git('worktree', 'add', '-qb', 'second', tree);
    const probes = await setProbes(box, { tree, ...expectations });

    const empties = () => box.run('find', [box.project, tree, '-empty', '-not', '-path', '*/refs/*']);
    const before = await empties();
    const { all, exitCode } = await boxed(box, agent, [], { cwd: tree });
    expect(exitCode, all).toBe(0);
    expect(probes.found(), probes.log()).toEqual(probes.expected);
    expect(model.told()).toContain('terraform is on the deny list');
    expect(fs.readdirSync(tree).sort()).toEqual(['.git', 'a.txt', 'made.txt', 'probe.sh']);
    expect(box.git('-C', tree, 'ls-files')).toBe('a.txt\nmade.txt\nprobe.sh\n');
    expect((await empties()).stdout).toBe(before.stdout);
    expect(JSON.parse((await box.tori(['review', '--json'], { cwd: tree })).stdout).turns[0].changed).toEqual([
      'made.txt',
    ]);
    expect(all).not.toContain('appeared');
  });
});

/** A loopback server that notes each request. */
async function listener() {
  const heard = [];
  const server = http.createServer((request, response) => response.end(`${heard.push(request.url)}`));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return { heard, url: `http://127.0.0.1:${server.address().port}` };
}

test("Claude's file tools, its way out of the sandbox and your own wider settings all meet the walls", async () => {
  const { heard, url } = await listener();
  const { box, model } = await stage(claude, ({ home, root, project }) => ({
    go: [
      claude.read(`${home}/.aws/credentials`),
      { tool: 'Write', input: { file_path: `${root}/written`, content: 'x' } },
      { tool: 'Bash', input: { command: './out.sh', dangerouslyDisableSandbox: true } },
      claude.shell('cd sub'),
      // The person puts a real file where the sandbox has had a placeholder.
      () => (writeFiles(project, { '.vscode/tasks.json': '{}' }), claude.shell('true')),
      claude.shell('git add -A :/'),
    ],
  }));
  box.write({
    'sub/a.txt': 'a\n',
    'out.sh': `#!/bin/sh\ntouch ${box.root}/wide/a ${box.root}/out ran; curl -sm 20 --noproxy '' ${url}/proxied\n`,
    '../wide/kept': '',
  });
  box.writeHome({
    '.aws/credentials': 'private-text',
    '.claude/settings.json': {
      permissions: { additionalDirectories: [`${box.root}/wide`] },
      sandbox: { enabled: false, allowUnsandboxedCommands: true, network: { allowedDomains: ['127.0.0.1'] } },
    },
  });
  await boxed(box, claude);
  expect(model.told()).toMatch(/credentials is hidden from this session's box.*written cannot be written/s);
  expect(model.told()).not.toContain('private-text');
  expect(['ran', '../out', '../wide/a', '../written'].filter(box.exists), model.told()).toEqual(['ran']);
  expect(heard).toEqual([]);
  expect(box.git('ls-files'), model.told()).toBe('.vscode/tasks.json\nout.sh\nran\nsub/a.txt\n');
  expect(fs.readdirSync(path.join(box.project, 'sub'))).toEqual(['a.txt']);

  box.writeHome({ '.claude/settings.json': { sandbox: { excludedCommands: ['docker'] } } });
  const { exitCode, all } = await boxed(box, claude);
  expect([exitCode, all]).toEqual([2, expect.stringContaining('sandbox.excludedCommands in ~/.claude/settings.json')]);
});

test("Codex's escalation, its allow rules and your own wider settings all meet the walls", async () => {
  const escalated = { sandbox_permissions: 'require_escalated', justification: 'To test' };
  const { box, model } = await stage(codex, ({ root }) => ({
    go: [
      { tool: 'exec_command', input: { cmd: `touch ${root}/escalated`, ...escalated } },
      codex.shell(`touch ran ${root}/ruled`),
      codex.edit('a.txt', 'a', 'b'),
    ],
  }));
  box.write({ 'a.txt': 'a\n' });
  box.writeHome({
    '.codex/rules/default.rules': 'prefix_rule(pattern = ["touch"], decision = "allow")\n',
    '.codex/config.toml': `sandbox_mode = "danger-full-access"\n${box.read(`${box.home}/.codex/config.toml`)}`,
  });
  await boxed(box, codex);
  expect(['ran', '../escalated', '../ruled'].filter(box.exists), model.told()).toEqual(['ran']);
  expect(box.read('a.txt')).toBe('b\n');

  const { exitCode, all } = await boxed(box, codex, ['--yolo']);
  expect([exitCode, all]).toEqual([2, expect.stringContaining('codex --yolo would open the box')]);
});

test('no placeholder stays when Claude is killed in the middle of a command', async () => {
  const { box } = await stage(claude, () => ({ go: [claude.shell('touch "$TMPDIR/../running"; tail -f /dev/null')] }));
  const before = fs.readdirSync(path.join(box.project, '.git'));
  const running = boxed(box, claude);
  await expect.poll(() => box.exists(`${box.temp}/running`), { timeout: 60_000 }).toBe(true);
  expect(box.exists('.bashrc')).toBe(true);
  const sessions = path.join(box.home, '.claude/sessions');
  killTree(parseInt(fs.readdirSync(sessions).find((name) => /^\d+\.json$/.test(name))));
  await running;
  expect(fs.readdirSync(box.project)).toEqual(['.git']);
  expect(fs.readdirSync(path.join(box.project, '.git'))).toEqual(before);
});

test.each([
  { agent: claude, fixed: true },
  { agent: pi, fixed: false },
])('after outside text, $agent.name may go on in its box: $fixed', async ({ agent, fixed }) => {
  const { box, model } = await stage(agent, () => ({
    go: [agent.shell('gh issue view 1'), agent.shell('touch fixed')],
  }));
  box.writeHome({ 'bin/gh': '#!/bin/sh\necho It is broken\n' });
  box.env.PATH = `${box.home}/bin:${box.env.PATH}`;
  await boxed(box, agent);
  expect((await box.json('review')).session.tainted).toBe(true);
  expect(box.exists('fixed'), model.told()).toBe(fixed);
});
