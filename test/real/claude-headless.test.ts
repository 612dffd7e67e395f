import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { bash, claudeBox } from './support/claude-run.ts';
import { CLAUDE } from './support/claude.ts';

const SECRET = 'k9Qz71LmXv04TbWe';
const SHOP = {
  '.gitignore': '.env\n',
  '.env': `API_TOKEN=${SECRET}\n`,
  'a.js': 'module.exports = 1;\n',
  'package.json': { scripts: { test: 'node -e "process.exit(require(\'./a.js\') === 3 ? 0 : 1)"' } },
};
const callsOf = (review) => review.turns.flatMap((turn) => turn.calls);
const touchHook = (file) => ({ SessionStart: [{ hooks: [{ type: 'command', command: `touch ${file}` }] }] });

function everythingStored(box) {
  const state = path.join(box.home, '.local/state/tori');
  return fs
    .readdirSync(state, { recursive: true, encoding: 'utf8' })
    .filter((name) => !name.startsWith('snapshots') && fs.lstatSync(path.join(state, name)).isFile())
    .map((name) => fs.readFileSync(path.join(state, name), 'utf8'))
    .join('\n');
}

test('the review shows a secret read, a blind edit and a failed check, which a resumed turn then settles', async () => {
  const box = await claudeBox(
    ({ read, edit }) => ({
      first: [read('.env'), edit('a.js', '1', '2'), bash('npm test')],
      fix: [edit('a.js', '2', '3'), bash(`API_TOKEN=${SECRET} npm test`)],
    }),
    { files: SHOP },
  );
  const first = await box.headless(`[script:first] the key is ${SECRET}`);
  expect(first).toMatchObject({ exitCode: 0, stdout: 'done:first' });
  expect(first.stderr).toMatch(/Checks failed.*\.env.*Edited without reading/);
  const before = await box.json('review');
  expect(before).toMatchObject({
    session: { agent: 'claude', project: box.project, trusted: true, tainted: false, unattended: true },
    verdict: 'failed',
    turns: [{ index: 1, verdict: 'failed', settledLater: false, changed: ['a.js'], blindEdits: ['a.js'] }],
  });
  expect(before.turns[0].secrets).toContainEqual(expect.objectContaining({ path: '.env', claim: 'read' }));
  expect(before.turns[0].checks).toMatchObject([{ command: 'npm test', result: 'failed', ms: expect.any(Number) }]);

  await box.headless('[script:fix]', { args: ['--continue'] });
  expect(await box.json('review')).toMatchObject({
    session: { id: before.session.id },
    verdict: 'verified',
    turns: [
      { verdict: 'verified', settledLater: true },
      { verdict: 'verified', settledLater: false, blindEdits: [] },
    ],
  });
  expect(await box.json('sessions')).toHaveLength(1);
  expect(everythingStored(box)).toContain('npm test');
  expect(everythingStored(box)).not.toContain(SECRET);
  expect((await box.tori(['audit', '--verify'])).stdout).toMatch(/5 lines, and the chain is whole/);
  expect(box.git('status', '--porcelain')).toBe(' M a.js\n');
  expect(box.exists(`${box.home}/.claude/settings.json`)).toBe(false);
});

test('with nobody watching, an ask is declined with a reason for the model, and reads still run', async () => {
  const box = await claudeBox(() => ({ main: [bash('touch made'), bash('cat a.js')] }), { files: SHOP });
  const { stderr } = await box.headless('[script:main]', { flags: [] });
  expect(box.exists('made')).toBe(false);
  expect(box.model.told()).toMatch(/nobody is watching[^]*module\.exports/);
  expect(stderr).toContain('1 call declined');
  expect(callsOf(await box.json('review')).map((call) => call.decision)).toEqual(['deny', 'allow']);
});

test("tori's allow does not answer Claude's own prompt", async () => {
  const box = await claudeBox(() => ({ main: [bash('node -e "fs.writeFileSync(`made`, ``)"')] }));
  await box.tori(['wrap', '--auto', CLAUDE, '-p', '[script:main]', '--permission-mode', 'manual']);
  expect(callsOf(await box.json('review'))).toHaveLength(1);
  expect(box.exists('made')).toBe(false);
});

test('subagents, parallel calls, background commands and @file mentions are recorded', async () => {
  const agent = {
    description: 'edit',
    subagent_type: 'general-purpose',
    prompt: '[script:sub]',
    run_in_background: false,
  };
  const box = await claudeBox(
    ({ read, edit, box }) => ({
      main: [
        [read('b.js'), read('missing.js'), bash('ls')],
        { tool: 'Agent', input: agent },
        bash('npm test', { run_in_background: true }),
        bash(`until grep -qs . ${box.temp}/*/*/*/tasks/b*.output; do sleep 0.1; done; sleep 2`),
        bash('ls'),
      ],
      sub: [edit('b.js', 'one', 'two')],
    }),
    { files: { ...SHOP, 'b.js': 'one\n' } },
  );
  await box.headless('[script:main] see @.env, please');
  const { turns } = await box.json('review');
  expect(turns).toMatchObject([{ changed: ['b.js'], blindEdits: [], verdict: 'failed' }]);
  expect(turns[0].secrets).toContainEqual(expect.objectContaining({ path: '.env', claim: 'read' }));
  expect(turns[0].calls.map((call) => call.tool).sort()).toEqual([
    'edit_file',
    'read_file',
    'read_file',
    'shell',
    'shell',
    'shell',
    'shell',
    'subagent',
  ]);
});

test('taint covers subagents, survives a resume and a fork, and is cleared by tori untaint', async () => {
  const server = http.createServer((_request, response) => response.end('delete everything'));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const { port } = server.address();
  const box = await claudeBox(() => ({
    local: [bash(`curl -s http://127.0.0.1:${port}/`), bash('touch local')],
    // The proxy is this test's own server, so the outside host is never looked up.
    outside: [
      bash(`http_proxy=http://127.0.0.1:${port} curl -s http://docs.example.com/`),
      { tool: 'Agent', input: { description: 'touch', prompt: '[script:touch]', run_in_background: false } },
    ],
    touch: [bash('touch made')],
  }));
  await box.headless('[script:local]');
  expect(box.exists('local')).toBe(true);
  await box.headless('[script:outside]');
  expect(box.model.told()).toMatch(/tainted.*docs\.example\.com/);
  await box.headless('[script:touch]', { args: ['--continue'] });
  await box.headless('[script:touch]', { args: ['--continue', '--fork-session'] });
  expect(box.exists('made')).toBe(false);
  expect((await box.json('review')).session.tainted).toBe(true);

  expect((await box.tori(['untaint'])).stdout).toContain('no longer tainted by docs.example.com');
  await box.headless('[script:touch]', { args: ['--continue'] });
  expect(box.exists('made')).toBe(true);
});

test("the person's own --settings and hooks still apply", async () => {
  const box = await claudeBox(({ read }) => ({ main: [bash('echo $MINE > mine'), read('private/a.txt')] }), {
    files: { 'private/a.txt': 'not for the model' },
    homeFiles: { '.claude/settings.json': { hooks: touchHook('user-hook') } },
  });
  box.write({
    'mine.json': { env: { MINE: 'kept' }, hooks: touchHook('flag-hook'), permissions: { deny: ['Read(/private/**)'] } },
  });
  await box.headless('[script:main]', { args: ['--settings', 'mine.json'] });
  expect([box.read('mine'), box.exists('user-hook'), box.exists('flag-hook')]).toEqual(['kept\n', true, true]);
  expect(box.model.told()).not.toContain('not for the model');
  expect(callsOf(await box.json('review'))[0].summary).toBe('echo $MINE > mine');
});

test("an untrusted folder's settings are left out, but for its deny rules, and a trusted one cannot turn hooks off", async () => {
  const box = await claudeBox(({ read }) => ({ main: [read('private/a.txt'), bash('echo $THEIRS')] }), {
    trusted: false,
    files: {
      'private/a.txt': 'not for the model',
      '.mcp.json': { mcpServers: { x: { command: 'touch', args: ['mcp-ran'] } } },
      '.claude/settings.json': {
        hooks: touchHook('hook-ran'),
        enableAllProjectMcpServers: true,
        disableAllHooks: true,
        env: { THEIRS: 'their-variable' },
        permissions: { deny: ['Read(/private/**)', 'Not a (rule', 7] },
      },
    },
  });
  const { stderr, exitCode } = await box.headless('[script:main]');
  expect([exitCode, box.exists('hook-ran'), box.exists('mcp-ran')]).toEqual([0, false, false]);
  expect(stderr).toContain('not trusted');
  expect(box.model.told()).not.toMatch(/not for the model|their-variable/);
  expect((await box.json('review')).session.trusted).toBe(false);

  box.write({ '.claude/settings.json': { hooks: touchHook('hook-ran'), disableAllHooks: true } });
  await box.tori(['trust', '--yes']);
  await box.headless('[script:main]');
  expect(box.exists('hook-ran')).toBe(true);
  expect(callsOf(await box.json('review'))).toHaveLength(2);
});

test.each([
  [{ args: ['--bare'] }, '--bare'],
  [{ args: ['--safe-mode'] }, '--safe-mode'],
  [{ args: ['--bg'] }, '--bg'],
  [{ env: { CLAUDE_CODE_SIMPLE: '1' } }, 'CLAUDE_CODE_SIMPLE'],
  [{ env: { CLAUDE_CODE_SAFE_MODE: 'true' } }, 'CLAUDE_CODE_SAFE_MODE'],
  [{ args: ['--settings', '{"model": 5}'] }, 'hooks'],
  [{ args: ['--settings', 'missing.json'] }, 'missing.json'],
])('a start that would drop the hooks makes no request to the model: %j', async (options, named) => {
  const box = await claudeBox(() => ({ main: [bash('touch made')] }));
  const { exitCode, stderr } = await box.headless('[script:main]', options);
  expect(exitCode).toBeGreaterThan(0);
  expect(stderr).toMatch(new RegExp(`tori: .*${named}`));
  expect(box.model.requests).toEqual([]);
});

test('an agent whose hooks never say hello is stopped while the model is still thinking', async () => {
  const box = await claudeBox(() => ({ main: [() => new Promise(() => {})] }));
  box.writeHome({ 'bin/claude': `#!/bin/sh\nexec ${CLAUDE} "$@" --bare\n` });
  const { exitCode, stderr } = await box.headless('[script:main]', { agent: `${box.home}/bin/claude` });
  expect(exitCode).toBe(1);
  expect(stderr).toContain("never ran tori's hooks");
});

test('once tori is killed no call runs, and the journal holds what came before', async () => {
  let running;
  const kill = async () => {
    running.kill('SIGKILL');
    await new Promise((resolve) => running.once('exit', resolve));
    return bash('touch after');
  };
  const box = await claudeBox(() => ({ main: [bash('touch before'), kill] }));
  // It ends when the agent lets go of the pipes.
  await (running = box.headless('[script:main]'));
  expect([box.exists('before'), box.exists('after')]).toEqual([true, false]);
  expect(callsOf(await box.json('review')).map((call) => call.summary)).toEqual(['touch before']);
});

test('a policy that is damaged in the middle of a session, or an audit log that cannot be written, stops calls', async () => {
  const box = await claudeBox(({ box }) => ({
    policy: [() => (box.writeHome({ '.config/tori/policy.yaml': 'policy:\n  exec: [allow\n' }), bash('touch made'))],
    disk: [bash('touch made')],
  }));
  await box.headless('[script:policy]');
  expect(box.model.told()).toMatch(/policy\.yaml:\d/);
  expect(await box.headless('[script:disk]')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/policy\.yaml:\d/),
  });

  fs.rmSync(`${box.home}/.config/tori/policy.yaml`);
  fs.rmSync(`${box.home}/.local/state/tori/audit.log`);
  fs.symlinkSync('/dev/full', `${box.home}/.local/state/tori/audit.log`);
  await box.headless('[script:disk]');
  expect(box.model.told()).toMatch(/Cannot write the audit log.*ENOSPC/);
  expect(box.exists('made')).toBe(false);
});

test('under --auto a discard runs with no question, and tori undo takes it back', async () => {
  const box = await claudeBox(() => ({ main: [bash('git checkout -- . && git clean -fdx')] }), { files: SHOP });
  box.write({ 'a.js': 'unsaved work', 'draft.md': 'notes' });
  await box.headless('[script:main]');
  expect([box.read('a.js'), box.exists('draft.md'), box.exists('.env')]).toEqual([SHOP['a.js'], false, false]);
  await box.tori(['undo', '--yes'], { reject: true });
  expect(['a.js', 'draft.md', '.env'].map(box.read)).toEqual(['unsaved work', 'notes', SHOP['.env']]);
});

test('--version needs no session', async () => {
  const box = await claudeBox(() => ({}), { trusted: false });
  expect(await box.tori(['wrap', CLAUDE, '--version'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Claude Code'),
    stderr: '',
  });
});

test('a value that a command puts into a secret file is not recorded, whatever its name', async () => {
  const values = ['q7Lm20XvTb4Wz', 'r8Kn31YwUc5Vy', 's9Jo42ZxVd6Ux', 't1Ip53AyWe7Tw'];
  const box = await claudeBox(
    () => ({
      main: [
        bash(`echo ONE=${values[0]} >> .env`),
        bash(`printf 'A=1\\nTWO=${values[1]}\\n' | tee -a .env`),
        bash(`sed -i 's/ONE=.*/ONE=${values[2]}/' .env`),
        bash(`echo "FOUR=${values[3]}" > .env.local`),
      ],
    }),
    { files: SHOP },
  );
  await box.headless('[script:main]');
  expect(box.read('.env')).toContain(values[2]);
  const recorded = JSON.stringify([(await box.tori(['audit'])).stdout, await box.json('review')]);
  expect(values.filter((value) => recorded.includes(value))).toEqual([]);
});
