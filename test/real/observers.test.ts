// What tori sees beneath the hooks of each real agent: a check's own exit, and a secret file being opened.
import { expect, test, vi } from 'vitest';
import { DRIVERS } from './support/drivers.ts';
import { stage } from './support/stage.ts';

const { claude, codex } = DRIVERS;
const files = {
  '.gitignore': '.env\n',
  '.env': 'API_TOKEN=plum-tree-77\n',
  'package.json': { scripts: { test: 'exit 1', lint: 'exit 0' } },
  'venv/bin/pytest': '#!/bin/sh\nexit 2\n',
};

const VARIANTS = [
  ...Object.values(DRIVERS),
  { ...claude, name: 'claude in zsh', env: { SHELL: '/usr/bin/zsh' } },
  {
    ...codex,
    name: 'codex in zsh',
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd, shell: 'zsh', yield_time_ms: 30_000 } }),
  },
  { ...codex, name: 'codex in its sandbox', headless: (prompt) => ['exec', '--sandbox', 'workspace-write', prompt] },
];

test.each(VARIANTS)('$name', async (agent) => {
  const lines = [
    'npm test 2>&1 | tail -20',
    'npm run lint; false',
    'venv/bin/pytest || true',
    'command grep -rl TOKEN .',
  ];
  const { box, wrap } = await stage(agent, () => ({ go: lines.map((line) => agent.shell(line)) }), { files });
  Object.assign(box.env, agent.env);
  expect((await wrap(agent.headless('Go [script:go]'))).all).toContain('done:go');
  const [turn] = (await box.json('review')).turns;
  expect(turn.checks.map(({ result }) => result)).toEqual(['failed', 'passed', 'failed']);
  expect(turn.secrets).toMatchObject([{ path: '.env', claim: 'opened' }]);
});

test('a check that Claude Code runs in the background gets its own exit', async () => {
  const checks = async () => (await box.json('review')).turns[0].checks.map(({ result }) => result);
  const background = { tool: 'Bash', input: { command: 'npm test | tail', run_in_background: true } };
  const afterwards = async () => {
    await vi
      .waitUntil(async () => (await checks())[0] === 'failed', { timeout: 30_000, interval: 300 })
      .catch(() => {});
    return claude.shell('true');
  };
  const { box, wrap } = await stage(claude, () => ({ go: [background, afterwards] }), { files });
  await wrap(claude.headless('Go [script:go]'));
  expect(await checks()).toEqual(['failed']);
});
