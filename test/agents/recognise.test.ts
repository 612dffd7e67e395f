import { expect, test } from 'vitest';
import { isAgentSettings, recognise } from '../../lib/agents/index.ts';

test.each([
  ['claude -p x', 'claude', '-p x'],
  ['/opt/bin/claude', 'claude', ''],
  ['npx -y @anthropic-ai/claude-code@latest --resume', 'claude', '--resume'],
  ['npx -p @anthropic-ai/claude-code claude -p x', 'claude', '-p x'],
  ['pnpm dlx @anthropic-ai/claude-code x', 'claude', 'x'],
  ['env A=1 claude x', 'claude', 'x'],
  ['node /x/node_modules/@anthropic-ai/claude-code/cli.js x', 'claude', 'x'],
  ['echo claude', undefined, undefined],
  ['npm test claude', undefined, undefined],
  ['node agent.js claude', undefined, undefined],
])('%s is %s', (line, name, args) => {
  const found = recognise(line.split(' '));
  expect([found?.adapter.name, found?.args.join(' ')]).toEqual([name, args]);
});

test.each([
  ['/p/.claude/settings.json', true],
  ['/p/sub/.Claude/Settings.local.json', true],
  ['/home/u/.claude/hooks/guard.sh', true],
  ['/p/.claude/settings.json.md', false],
  ['/p/.claude/commands/review.md', false],
  ['/p/settings.json', false],
])('%s holds guard settings: %s', (file, expected) => {
  expect(isAgentSettings(file)).toBe(expected);
});
